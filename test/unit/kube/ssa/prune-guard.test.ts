import { pruneGuardPatch } from '../../../../src/kube/ssa/prune-guard';
import { stampChild } from '../../../../src/kube/ssa/stamp';

const [SYNC, COMPARE] = ['sync', 'compare'].map((name) => `argocd.argoproj.io/${name}-options`);
const owner = { apiVersion: 'otilm.com/v1alpha1', kind: 'Platform', metadata: { name: 'ilm', uid: '1' } };
const child = (metadata = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name: 'a', uid: '2', labels: { 'app.kubernetes.io/instance': 'ilm' }, ...metadata },
});
const stamped = (retain: boolean, metadata = {}) => stampChild(child(metadata), { owner, manager: 'm', retain });

test('a retained child is guarded, and keeps its own options', () => {
  expect(stamped(true, { annotations: { [SYNC]: 'Validate=false' } }).metadata).toMatchObject({
    annotations: { [SYNC]: 'Prune=false,Delete=false,Validate=false', [COMPARE]: 'IgnoreExtraneous' },
  });
});

test('a live object is patched only where it has the label, no owner and no such annotation', () => {
  expect([stamped(true), stamped(false), child({ labels: {} })].map(pruneGuardPatch)).toEqual(Array(3).fill(undefined));
  expect(pruneGuardPatch(child({ annotations: { [SYNC]: 'Prune=confirm' } }))).toEqual({
    metadata: {
      uid: '2',
      annotations: { [COMPARE]: 'IgnoreExtraneous', 'argocd.argoproj.io/ignore-healthcheck': 'true' },
    },
  });
});
