import { mustRetain } from '../../../../../src/operators/nebua/addon/retention';
import { ago } from '../fixtures';

const live = (apiVersion: string, kind: string, metadata = {}, spec = {}) => ({
  apiVersion,
  kind,
  metadata: { name: 'app', creationTimestamp: ago(5), ...metadata },
  spec,
});
const secret = (metadata = {}) => live('v1', 'Secret', metadata);
const annotated = (key: string, value: string) => secret({ annotations: { [key]: value } });
const database = (annotations = {}) => live('postgresql.cnpg.io/v1', 'Cluster', { annotations });
const set = (whenDeleted: string) =>
  live('apps/v1', 'StatefulSet', {}, { persistentVolumeClaimRetentionPolicy: { whenDeleted } });

const ARGO = 'argocd.argoproj.io/sync-options';
const guarded = (...managers: string[]) =>
  secret({
    annotations: { [ARGO]: 'Prune=false,Delete=false' },
    managedFields: managers.map((manager) => ({
      manager,
      fieldsV1: { 'f:metadata': { 'f:annotations': { [`f:${ARGO}`]: {} } } },
    })),
  });
const RELEASED = { 'platform.nebua.io/prune': 'true' };

test.each<[string, boolean, any, any?]>([
  ['a Secret that it made', false, secret()],
  ['a database', true, database()],
  ['a custom resource of an unknown kind', true, live('example.com/v1', 'Store')],
  ['a snapshot', true, live('snapshot.storage.k8s.io/v1', 'VolumeSnapshot')],
  ['a route', false, live('traefik.io/v1alpha1', 'IngressRoute')],
  ['a ServiceMonitor', false, live('monitoring.coreos.com/v1', 'ServiceMonitor')],
  ['a Prometheus', true, live('monitoring.coreos.com/v1', 'Prometheus')],
  ['a database under dataKinds', false, database(), { dataKinds: ['CustomResource'] }],
  ['a database that is released', false, database(RELEASED)],
  ['one that is also to be kept', true, database({ ...RELEASED, 'helm.sh/resource-policy': 'keep' })],
  ['a StatefulSet that leaves its claims', false, set('Retain')],
  ['one that takes them along', true, set('Delete')],
  ['the same where claims may go', false, set('Delete'), { dataKinds: ['PersistentVolumeClaim'] }],
  ["Flux's annotation", true, annotated('kustomize.toolkit.fluxcd.io/prune', 'Disabled')],
  ["Flux's label", true, secret({ labels: { 'kustomize.toolkit.fluxcd.io/prune': 'disabled' } })],
  ["Argo CD's Delete=false", true, annotated(ARGO, 'ServerSideApply=true, Delete=false')],
  ["Argo CD's Prune=confirm", true, annotated(ARGO, 'Prune=confirm')],
  ["Argo CD's other options", false, annotated(ARGO, 'PruneLast=true,Validate=false')],
  ["the add-on's own guard", false, guarded('nebua-addon-guard')],
  ['a guard that the manifest repeats', true, guarded('nebua-addon-guard', 'nebua-addon')],
  ['what it adopted', true, secret(), { origin: 'adopted' }],
  ['what it made, though it may adopt', false, secret(), { adopt: true }],
  ['no origin, and it may adopt', true, secret(), { origin: null, adopt: true }],
  ['no origin, and older than the add-on', true, secret({ creationTimestamp: ago(60) }), { origin: null }],
  ['no origin, and no sign of adoption', false, secret(), { origin: null }],
])('%s: retained is %s', (...[, expected, object, { origin = 'created', adopt = false, dataKinds } = {} as any]) => {
  const addon: any = { metadata: { creationTimestamp: ago(10) }, spec: { adopt, prune: { enabled: true, dataKinds } } };
  expect(mustRetain(addon, object, origin ?? undefined)).toBe(expected);
});
