import { parseCron } from '../../../../../src/operators/shared/cron';
import { providerOf } from '../../../../../src/operators/nebua/backup/plan';
import { assess, expiredRuns } from '../../../../../src/operators/nebua/backup/runs';
import { ago, MINUTE, NOW } from '../fixtures';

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
    ['BackupMissing', plan({}, { lastSuccess: { name: 'deleted', time: ago(50) } }), []],
    ['Overdue', plan({}, { lastSuccess: { name: 'deleted', time: ago(50) } }), [run('succeeded', 110)]],
    ['BackupFailed', plan({}, { lastSuccess: { name: 'deleted', time: ago(110) } }), [run('failed', 50)]],
    ['BackupMissing', plan(), [{ ...run('succeeded', 50), unusable: 'is of another claim' }]],
    ['RetentionTooShort', plan(), [{ ...run('succeeded', 50), expiresAt: NOW + 1000 }]],
    ['BackupSucceeded', plan(), [{ ...run('succeeded', 50), expiresAt: NOW + 60 * MINUTE }]],
  ])('case %# is %s', (reason, subject, runs) => {
    expect(assess(subject, parseCron('@hourly'), runs, NOW).healthy.reason).toBe(reason);
  });

  test('expires a backup only once a later one has succeeded', () => {
    const runs = [run('succeeded', 500), run('succeeded', 400), run('failed', 300)];
    expect(expiredRuns(plan(), runs, NOW)).toEqual([runs[0]]);
    expect(expiredRuns(plan(), [runs[0], { ...runs[1], unusable: 'has lost its snapshot' }], NOW)).toEqual([]);
    expect(expiredRuns(plan({ suspend: true }), runs, NOW)).toEqual([]);
  });

  test('counts snapshots as a success only when all of a run are ready', () => {
    const provider = providerOf(plan({ volumeSnapshot: { namespace: 'shop', claims: ['a', 'b'] } }));
    const [a, b] = provider.renderRun!({} as any, NOW);
    const stateOf = (...snapshots) => provider.runs({ list: () => snapshots, get: () => undefined } as any)[0]!.state;
    const ready = (snapshot) => ({ ...snapshot, status: { readyToUse: true } });
    expect([
      stateOf(ready(a)),
      stateOf(ready(a), b),
      stateOf(ready(a), { ...b, status: { error: {} } }),
      stateOf(ready(a), ready(b)),
    ]).toEqual(['running', 'running', 'failed', 'succeeded']);
  });
});
