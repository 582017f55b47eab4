import { parseCron } from '../../../../src/operators/shared/cron';
import { validateResources } from '../../../../src/definition/validation/resources';
import { readManifests } from '../../../../src/operators/nebua/addon/manifests';
import { backupPlanKind } from '../../../../src/operators/nebua/backup/kind';
import { providerOf } from '../../../../src/operators/nebua/backup/plan';
import { assess, expiredRuns } from '../../../../src/operators/nebua/backup/runs';
import { nebua } from '../../../../src/operators/nebua/definition';
import { policyKind } from '../../../../src/operators/nebua/policy/kind';
import { scan } from '../../../../src/operators/nebua/policy/scan';
import { remediationKind } from '../../../../src/operators/nebua/remediation/kind';
import { object } from '../../../support/nebua';
import { ago, MINUTE, NOW } from './fixtures';

test.each([
  [remediationKind, { action: 'restartDeployment', target: { name: 'web' } }, 'needs target.namespace'],
  [policyKind, { rules: [{ name: 'disallowLatest' }] }, 'must be one of'],
  [policyKind, { rules: [{ name: 'allowedRegistries' }] }, 'needs registries'],
  [policyKind, { rules: [{ name: 'requireRequests', labels: ['a'] }] }, 'belongs to the built-in rule requireLabels'],
  [backupPlanKind, { schedule: '@daily', retention: '6m', velero: {} }, '[hd]'],
  [backupPlanKind, { schedule: '@daily' }, 'exactly one of'],
  [backupPlanKind, { schedule: '5 0 1 * * *', velero: {} }, 'names seconds'],
  [
    backupPlanKind,
    {
      schedule: '@daily',
      retention: '1d',
      cloudNativePg: { namespace: 'a', cluster: 'b', method: 'barmanObjectStore' },
    },
    'object store',
  ],
])('mistake %# is found offline', (kind: any, spec, message) => {
  const { findings } = validateResources([nebua], [{ object: object(kind.type, { name: 'x' }, { spec }) }]);
  expect(findings).toMatchObject([{ message: expect.stringContaining(message) }]);
});

test('the scan names a violation once, at the object to mend', () => {
  const spec = (image: string) => ({ containers: [{ image }] });
  const item = (apiVersion: string, kind: string, name: string, owner: string, body: object, namespace = 'shop') => ({
    apiVersion,
    kind,
    metadata: { name, uid: name, namespace, ownerReferences: owner ? [{ controller: true, uid: owner }] : [] },
    spec: body,
  });
  const objects = [
    item('apps/v1', 'Deployment', 'web', '', { template: { spec: spec('web') } }),
    item('apps/v1', 'ReplicaSet', 'web-1', 'web', { replicas: 1, template: { spec: spec('web') } }),
    item('v1', 'Pod', 'web-1-a', 'web-1', spec('web')),
    item('apps/v1', 'ReplicaSet', 'api-old', 'api', { replicas: 0, template: { spec: spec('api') } }),
    item('v1', 'Pod', 'injected', 'api-new', spec('sidecar')),
    item('v1', 'Pod', 'spared', '', spec('dns'), 'kube-system'),
    item('v1', 'Pod', 'excluded', '', spec('toy'), 'sandbox'),
  ];
  const policy: any = { spec: { rules: [{ name: 'disallowLatestTag' }], excludedNamespaces: ['sandbox'] } };
  expect(scan(policy, objects as any, /^kube-system$/).map(({ name }) => name)).toEqual(['web', 'injected']);
});

describe('an hourly backup plan', () => {
  const plan = (spec = {}, status = {}): any => ({
    metadata: { name: 'p', creationTimestamp: ago(600) },
    spec: { gracePeriod: '30m', retention: '2h', ...spec },
    status,
  });
  const run = (state: string, minutes: number): any => ({
    name: `${state}-${minutes}`,
    state,
    time: NOW - minutes * MINUTE,
  });

  test.each([
    ['BackupSucceeded', plan(), [run('failed', 110), run('succeeded', 50)]],
    ['BackupFailed', plan(), [run('succeeded', 110), run('failed', 50)]],
    ['Overdue', plan(), [run('succeeded', 110), run('running', 50)]],
    ['Overdue', plan(), []],
    ['Suspended', plan({ suspend: true }), []],
    ['BackupSucceeded', plan({}, { lastSuccess: { name: 'expired', time: ago(50) } }), []],
  ])('case %# is %s', (reason, subject, runs) => {
    expect(assess(subject, parseCron('@hourly'), runs, NOW).healthy.reason).toBe(reason);
  });

  test('expires a backup only once a later one has succeeded', () => {
    const runs = [run('succeeded', 500), run('succeeded', 400), run('failed', 300)];
    expect(expiredRuns(plan(), runs, NOW)).toEqual([runs[0]]);
    expect(expiredRuns(plan({ suspend: true }), runs, NOW)).toEqual([]);
  });

  test('counts snapshots as a success only when all of a run are ready', () => {
    const provider = providerOf(plan({ volumeSnapshot: { namespace: 'shop', claims: ['a', 'b'] } }));
    const [a, b] = provider.renderRun!({} as any, NOW);
    const stateOf = (...snapshots) => provider.runs({ list: () => snapshots } as any)[0]!.state;
    const ready = (snapshot) => ({ ...snapshot, status: { readyToUse: true } });
    expect([
      stateOf(ready(a)),
      stateOf(ready(a), b),
      stateOf(ready(a), { ...b, status: { error: {} } }),
      stateOf(ready(a), ready(b)),
    ]).toEqual(['running', 'running', 'failed', 'succeeded']);
  });
});

describe("an add-on's manifests", () => {
  const read = (text: string) => readManifests('a', [{ name: 'all.yaml', text }], 'default');
  const one = 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n';

  test('keep their revision through comments, line ends and what kubectl get adds', () => {
    const saved = `\uFEFF# note\n---\n${one.replace('a}', 'a, resourceVersion: "5"}')}---\n`.replaceAll('\n', '\r\n');
    expect(read(saved).revision).toBe(read(one).revision);
    expect(read(`${one}data: {a: b}`).revision).not.toBe(read(one).revision);
  });

  test.each([
    ['# nothing', 'holds no objects'],
    [`${one}---\n${one}`, 'ConfigMap a twice'],
    [`${one.replace('ConfigMap', 'Secret')}stringData: {pin: 1234}`, 'stringData.pin is not text'],
  ])('%j is refused', (text, message) => expect(() => read(text)).toThrow(message));
});
