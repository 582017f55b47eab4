import { mergePatch } from '../../../../src/core/json';
import { holdsAllFields, noteAppliedFields } from '../../../../src/kube/ssa/managed-fields';
import { inSpellingOf } from '../../../../src/kube/ssa/respelling';
import { belongsTo, stampChild } from '../../../../src/kube/ssa/stamp';
import { abandonedFields, RESPELLABLE, takeBack, withoutFields } from '../../../../src/kube/ssa/taken-fields';

const owner = { apiVersion: 'otilm.com/v1alpha1', kind: 'Platform', metadata: { name: 'ilm', uid: 'u' } };
const ownership = { owner, manager: 'us', retain: true };
const STORED = { finalizers: ['example.com/operator'] };

const child = (spec, metadata = {}, apiVersion = 'rabbitmq.com/v1beta1'): any => ({
  apiVersion,
  kind: 'Thing',
  metadata: { name: 'thing', ...metadata },
  spec,
});

describe('a field that another manager has taken', () => {
  function holds(ours, theirs, metadata: object = STORED, apiVersion?: string) {
    const live = child({ kept: 'a', field: theirs }, metadata, apiVersion);
    const fieldsV1 = { 'f:metadata': { 'f:labels': {} }, 'f:spec': { 'f:kept': {} } };
    noteAppliedFields(live, [{ manager: 'us', operation: 'Apply', fieldsV1 }], 'us');
    return holdsAllFields(live, child({ kept: 'a', field: ours }, { labels: { a: 'b' } }, apiVersion));
  }

  const container = { name: 'a', resources: { limits: { cpu: '0.5' } }, ports: [{ containerPort: 1 }], tty: false };
  const stored = { name: 'a', resources: { limits: { cpu: '500m' } }, ports: [{ containerPort: 1, protocol: 'TCP' }] };

  test.each([
    ['', undefined],
    [false, undefined],
    [{ limits: {} }, {}],
    ['2000m', '2'],
    [2, '2'],
    ['1.5Gi', '1536Mi'],
    ['1.1', '1100m'],
    [{ cpu: '2000m' }, { cpu: '2', theirs: 'own' }],
    [[{ name: 'a' }], [{ name: 'a', resources: {} }]],
    [[container], [stored]],
  ])('is no drift where %j was stored again as %j', (ours, theirs) => expect(holds(ours, theirs)).toBe(true));

  test.each([
    ['', '.*'],
    ['text', undefined],
    ['text', ''],
    [false, true],
    [true, undefined],
    ['2000m', '3'],
    ['1G', '1Gi'],
    ['1.10', '1.1'],
    [{ app: 'a' }, { app: 'a', more: 'b' }],
    [[container], [{ ...stored, privileged: true }]],
    [[container], [stored, stored]],
    [[container], []],
  ])('is drift where %j became %j', (ours, theirs) => expect(holds(ours, theirs)).toBe(false));

  test.each([false, 0, {}])('is drift where %j has gone and no operator stores the object', (ours) =>
    expect(holds(ours, undefined, {})).toBe(false),
  );

  test.each(['v1', 'apps/v1', 'networking.k8s.io/v1'])('is always drift in the built-in %s', (apiVersion) =>
    expect([holds('', undefined, STORED, apiVersion), holds('2000m', '2', STORED, apiVersion)]).toEqual([false, false]),
  );

  test('shows in a diff only where it differs in meaning', () => {
    const live = child({ cpu: '2', memory: '1Gi' }, STORED);
    const applied = child({ cpu: '2000m', memory: '2048Mi', configure: '' }, STORED);
    expect(inSpellingOf(live, applied).spec).toEqual({ cpu: '2', memory: '2048Mi' });
  });
});

describe('a respelled field that is no longer asked for', () => {
  const before = { image: 'a', limits: { cpu: '2000m', memory: '2Gi' }, tolerations: [{ key: 'a', value: '' }] };
  const live = stampChild(child(before), ownership);
  const abandoned = abandonedFields(live, child({ limits: { memory: '1Gi' } }))!;

  test('is known from the annotation, which holds no value', () => {
    expect(abandoned).toEqual({ 'f:spec': { 'f:limits': { 'f:cpu': {} }, 'f:tolerations': {} } });
    expect(withoutFields(live, abandoned).spec).toEqual({ image: 'a', limits: { memory: '2Gi' } });
    expect(abandonedFields(live, child(before))).toBeUndefined();
    expect(live.metadata.annotations[RESPELLABLE]).not.toMatch(/2000m|2Gi/);
    expect(stampChild(child(before, {}, 'apps/v1'), ownership).metadata.annotations[RESPELLABLE]).toBeUndefined();
  });

  test.each(['{', '7', '{"f:spec":3}'])('is not known from the annotation %s', (text) => {
    const edited: any = mergePatch(live, { metadata: { annotations: { [RESPELLABLE]: text } } });
    expect(abandonedFields(edited, child({}))).toBeUndefined();
  });

  test('is taken back from updates alone, which keep their other fields', () => {
    const entry = (manager, operation, spec) => ({ manager, operation, fieldsV1: { 'f:spec': spec } });
    const cpu = { 'f:limits': { 'f:cpu': {} } };
    const applier = entry('gitops', 'Apply', cpu);
    const ours = entry('us', 'Apply', { 'f:image': {} });
    const updates = [
      entry('operator', 'Update', { ...cpu, 'f:tls': {} }),
      entry('other', 'Update', { 'f:tolerations': {} }),
    ];
    expect(takeBack([ours, applier, ...updates], abandoned, 'us')).toEqual([
      entry('us', 'Apply', { 'f:image': {}, ...cpu, 'f:tolerations': {} }),
      applier,
      entry('operator', 'Update', { 'f:tls': {} }),
    ]);
    expect(takeBack([ours, applier], abandoned, 'us')).toBeUndefined();
  });
});

describe('a child with a controller that is not its owner', () => {
  const under = (apiVersion: string, metadata: object) =>
    child({}, { ...metadata, ownerReferences: [{ apiVersion, kind: 'User', name: 'core', controller: true }] });
  const madeFor = (name: string) => ({ annotations: { 'keelson.dev/owner': `Platform/${name}` } });

  test("stays ours under an object of its own operator's, also when the original operator made it", () => {
    expect(belongsTo(under('rabbitmq.com/v1beta1', madeFor('ilm')), ownership)).toBe(true);
    const labels = { 'app.kubernetes.io/managed-by': 'us' };
    expect(belongsTo(under('rabbitmq.com/v1beta1', { labels }), ownership)).toBe(true);
  });

  test("is otherwise someone else's", () => {
    expect(belongsTo(under('rabbitmq.com/v1beta1', madeFor('another')), ownership)).toBe(false);
    expect(belongsTo(under('rabbitmq.com/v1beta1', {}), ownership)).toBe(false);
    expect(belongsTo(under('example.com/v1', madeFor('ilm')), ownership)).toBe(false);
    expect(belongsTo(under('rabbitmq.com/v1beta1', madeFor('ilm')), { ...ownership, retain: false })).toBe(false);
  });
});
