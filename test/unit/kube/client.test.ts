import { resourceType } from '../../../src/core/objects';
import { KubeClient } from '../../../src/kube/client';
import { ApiError, ConnectionError } from '../../../src/kube/errors';

const type = resourceType('example.com/v1', 'Widget', 'widgets');
const key = { namespace: 'n', name: 'w' };
const unnamed = new ApiError(404, {});

/** A client whose requests get these answers, the last one for ever. */
function answering(isAbsent: boolean, ...answers: (Error | string)[]) {
  const client = new KubeClient({ url: 'http://127.0.0.1:1' }, { isAbsent: async () => isAbsent });
  client.text = async () => {
    const answer = answers.length > 1 ? answers.shift()! : answers[0];
    if (answer instanceof Error) throw answer;
    return answer;
  };
  return client;
}

test('a 404 means missing where it names the object, or the kind is not installed', async () => {
  expect(await answering(false, new ApiError(404, { details: { name: 'w' } })).find(type, key)).toBeUndefined();
  expect(await answering(true, unnamed).find(type, key)).toBeUndefined();
});

test('any other 404 is an outage', async () => {
  const client = answering(false, unnamed);
  await expect(client.find(type, key)).rejects.toThrow(ConnectionError);
  await expect(client.delete(type, key)).rejects.toThrow(ConnectionError);
  await expect(client.discover(type.apiVersion)).rejects.toThrow(ConnectionError);
});

test('a kind that was installed just after its 404 is found', async () => {
  const list = JSON.stringify({ resources: [{ kind: 'Widget', name: 'widgets', namespaced: true }] });
  expect(await answering(false, unnamed, list).discover(type.apiVersion)).toEqual([type]);
});
