import { providerOf } from '../../../../../src/operators/nebua/backup/plan';
import { ago, is, NOW } from '../fixtures';

const provider = (spec) => providerOf({ metadata: { name: 'p' }, spec } as any);
const made = (kind: string, name: string, rest = {}, metadata = {}) => ({
  kind,
  ...rest,
  metadata: { name, creationTimestamp: ago(60), ...metadata },
});
const holding = (...objects: any[]): any => ({
  list: (type) => objects.filter(({ kind }) => kind === type.kind),
  get: (type, ref) => objects.find(({ kind, metadata }) => kind === type.kind && metadata.name === (ref.name ?? ref)),
});
const YOUNG = { creationTimestamp: ago(1) };

describe('Velero', () => {
  const namespaces = [
    made('Namespace', 'shop'),
    made('Namespace', 'scratch', {}, { labels: { 'velero.io/exclude-from-backup': 'true' } }),
  ];
  const runOf = (velero, spec, status = {}) =>
    provider({ velero }).runs(holding(made('Backup', 'b', { spec, status }), ...namespaces))[0]!;
  const selecting = (app: string) => ({ labelSelector: { matchLabels: { app } } });

  test.each([
    [{ itemsBackedUp: 3 }, 'succeeded'],
    [{}, 'failed'],
    [undefined, 'failed'],
  ])('a completed backup with the progress %j has %s', (progress, state) => {
    expect(runOf({}, {}, { phase: 'Completed', progress }).state).toBe(state);
  });

  test.each([
    [{ includedNamespaces: ['shop', 'till'] }, { includedNamespaces: ['shop'] }, 'includedNamespaces'],
    [{}, { includedNamespaces: ['shop'] }, 'includedNamespaces'],
    [{}, { excludedNamespaces: ['shop'] }, 'excludedNamespaces'],
    [{}, { includedResources: ['pods'] }, 'includedResources'],
    [{}, { excludedResources: ['secrets'] }, 'excludedResources'],
    [selecting('a'), selecting('b'), 'labelSelector'],
    [{ snapshotVolumes: true }, { snapshotVolumes: false }, 'snapshotVolumes'],
    [{ defaultVolumesToFsBackup: true }, {}, 'defaultVolumesToFsBackup'],
    [{ storageLocation: 'new' }, { storageLocation: 'old' }, 'another storage location'],
  ])('%j is not covered by %j', (wanted, taken, why) => expect(runOf(wanted, taken).unusable).toContain(why));

  test.each([
    [{ includedNamespaces: ['shop'] }, { includedNamespaces: ['till', 'shop'] }],
    [{ excludedNamespaces: ['shop'] }, { excludedNamespaces: ['shop'] }],
    [{ labelSelector: { ...selecting('a').labelSelector, matchExpressions: [] } }, selecting('a')],
    // What Velero itself writes into a backup's spec.
    [
      {},
      {
        includedNamespaces: ['*'],
        excludedNamespaces: ['scratch'],
        excludedResources: ['volumesnapshots.snapshot.storage.k8s.io'],
        storageLocation: 'default',
        defaultVolumesToFsBackup: false,
      },
    ],
  ])('%j is covered by %j', (wanted, taken) => expect(runOf(wanted, taken).unusable).toBeUndefined());

  test.each([
    [{ default: true }, 'Available', undefined],
    [{ default: true }, 'Unavailable', expect.stringContaining('velero/s3 is not Available')],
    [{ default: true, accessMode: 'ReadOnly' }, 'Available', expect.stringContaining('read-only')],
    [{}, 'Available', expect.stringContaining('velero/default does not exist')],
  ])('a storage location %j that is %s', (spec, phase, problem) => {
    const cluster = holding(made('BackupStorageLocation', 's3', { spec, status: { phase } }));
    expect(provider({ velero: { namespace: 'velero' } }).storageProblem!(cluster)).toEqual(problem);
  });
});

describe('CloudNativePG', () => {
  const using = (method: string) => provider({ cloudNativePg: { namespace: 'shop', cluster: 'db', method } });

  test('a backup needs its snapshots, and must be of the present Cluster', () => {
    const status = { phase: 'completed', snapshotBackupStatus: { elements: [{ name: 'data' }] } };
    const backup = made('Backup', 'b', { spec: { cluster: { name: 'db' } }, status });
    const why = (...objects) => using('volumeSnapshot').runs(holding(backup, ...objects))[0]!.unusable;
    expect(why(made('Cluster', 'db'), made('VolumeSnapshot', 'data'))).toBeUndefined();
    expect(why(made('Cluster', 'db'))).toContain('lost its VolumeSnapshot data');
    expect(why(made('Cluster', 'db', {}, YOUNG), made('VolumeSnapshot', 'data'))).toContain('earlier Cluster');
  });

  test('a store works only while the Cluster can archive', () => {
    const cluster = (status: string) =>
      holding(made('Cluster', 'db', { status: { conditions: [is('ContinuousArchiving', status)] } }));
    expect(using('plugin').storageProblem!(cluster('False'))).toContain('cannot archive');
    expect(using('plugin').storageProblem!(cluster('True'))).toBeUndefined();
    expect(using('volumeSnapshot').storageProblem!(cluster('False'))).toBeUndefined();
  });
});

test('a run of snapshots must hold each claim that the plan names now', () => {
  const [taken] = provider({ volumeSnapshot: { claims: ['a'] } }).renderRun!(holding(), NOW);
  const snapshot = made('VolumeSnapshot', 's', taken, taken!.metadata);
  const claim = (name: string, metadata = {}) => made('PersistentVolumeClaim', name, {}, metadata);
  const why = (volumeSnapshot, ...claims) =>
    provider({ volumeSnapshot }).runs(holding(snapshot, ...claims))[0]!.unusable;
  expect(why({ claims: ['a'] }, claim('a'), claim('b'))).toBeUndefined();
  expect(why({ claims: ['b'] }, claim('a'), claim('b'))).toContain('claim b');
  expect(why({ matchLabels: {} }, claim('a'), claim('b'))).toContain('claim b');
  expect(why({ claims: ['a'] }, claim('a', YOUNG))).toContain('claim a');
});
