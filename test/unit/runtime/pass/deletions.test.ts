import { DEPLOYMENT } from '../../../../src/core/builtin-types';
import { resourceType } from '../../../../src/core/objects';
import { ApiError, isTransient } from '../../../../src/kube/errors';
import { Informer } from '../../../../src/kube/informer';
import { stampChild } from '../../../../src/kube/ssa/stamp';
import { Deletions } from '../../../../src/runtime/pass/deletions';

const type = resourceType('example.com/v1', 'Widget', 'widgets');
const informerOf = (type) => new Informer({ type, metadataOnly: false }, (object) => object, {} as any);
const deleted = (finalizers: string[], uid = 'one'): any => ({
  apiVersion: type.apiVersion,
  kind: type.kind,
  metadata: { namespace: 'n', name: 'w', uid, deletionTimestamp: '2026-01-01T00:00:00Z', finalizers },
});

function scene(request = async (): Promise<object> => ({ resources: [{ name: 'widgets', verbs: ['create'] }] })) {
  const [served, workloads] = [informerOf(type), informerOf(DEPLOYMENT)];
  const deletions = new Deletions({ request } as any, served, [workloads]);
  const reasonAfter = (...versions: any[]) => {
    for (const version of versions) served.store.set('n/w', version);
    return deletions.reasonToKeep(versions.at(-1));
  };
  return { reasonAfter, workloads };
}

test('remembers an orphaning after its finalizer has gone, but not for a later resource of the name', async () => {
  const { reasonAfter } = scene();
  expect(await reasonAfter(deleted(['ours', 'orphan']), deleted(['ours']))).toContain('--cascade=orphan');
  expect(await reasonAfter(deleted(['ours'], 'two'))).toBeUndefined();
});

test('sees an orphaning that it missed in a workload that lost its owner, and in no other', async () => {
  const { reasonAfter, workloads } = scene();
  const owner = deleted(['ours']);
  const child = (retain: boolean): any =>
    stampChild({ ...DEPLOYMENT, metadata: { namespace: 'n', name: 'd' } }, { owner, manager: 'm', retain });
  workloads.store.set('n/d', child(false));
  expect(await reasonAfter(owner)).toBeUndefined();
  workloads.store.set('n/d', child(true));
  expect(await reasonAfter(owner)).toBeUndefined();

  const orphan = child(false);
  delete orphan.metadata.ownerReferences;
  workloads.store.set('n/d', orphan);
  expect(await reasonAfter(owner)).toContain('--cascade=orphan');
});

test('allows no cleanup while discovery cannot tell', async () => {
  const { reasonAfter } = scene(() => Promise.reject(new ApiError(404, {})));
  expect(await reasonAfter(deleted(['ours'])).catch(isTransient)).toBe(true);
});
