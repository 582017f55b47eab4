import { Readable } from 'node:stream';
import { CRD, SECRET } from '../../../src/core/builtin-types';
import { ApiError, ConnectionError } from '../../../src/kube/errors';
import { ServedKinds } from '../../../src/kube/served-kinds';

const versions = [{ version: CRD.version, resources: [{ resource: CRD.plural }] }];

function arrivalAfter(failure: Error) {
  const discovery = Readable.from([JSON.stringify({ items: [{ metadata: { name: CRD.group }, versions }] })]);
  const stream = jest
    .fn()
    .mockRejectedValueOnce(failure)
    .mockResolvedValue(Object.assign(discovery, { headers: {} }));
  return new ServedKinds({ stream } as any).arrival(CRD, new AbortController().signal);
}

test.concurrent('waits through an outage, which the watches report already', async () => {
  await expect(arrivalAfter(new ConnectionError('away'))).resolves.toBeUndefined();
});

function presenceGiven(answer: Error | object[], api: any = CRD) {
  const stream = async () => {
    if (answer instanceof Error) throw answer;
    const items = [{ metadata: { name: CRD.group }, versions: answer }];
    return Object.assign(Readable.from([JSON.stringify({ items })]), { headers: {} });
  };
  return new ServedKinds({ stream } as any).presenceOf(api);
}

test.each([
  ['lists it', versions, 'served'],
  ['lists its version without it', [{ version: CRD.version, resources: [] }], 'absent'],
  ['lacks its version', [], 'absent'],
  ['cannot reach its aggregated server', [{ version: CRD.version, freshness: 'Stale' }], 'unknown'],
  ['gives a 404 too', new ApiError(404, {}), 'unknown'],
  ['says that nothing has changed, to a first request', new ApiError(304, {}), 'unknown'],
])('where discovery %s, a kind is as expected', async (_what, answer, presence) => {
  expect(await presenceGiven(answer)).toBe(presence);
});

test('a core kind is served, although discovery never lists it', async () => {
  expect(await presenceGiven([], SECRET)).toBe('served');
});

test.concurrent('reports a refusal that will last', async () => {
  await expect(arrivalAfter(new ApiError(403, {}))).rejects.toMatchObject({ code: 403 });
});
