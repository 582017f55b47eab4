import { expiredPerDatabase } from '../../../../../../src/operators/ilm/platform/backup/expiry';
import { cloudNativePgRun } from '../../../../../../src/operators/shared/backups';
import { find, MANAGED_DATABASE, platformWith, preview } from '../../../../../support/ilm/platforms';
import { viewOf } from '../../../../../support/ilm/view';

const day = (number: number) => new Date(Date.UTC(2027, 0, number)).toISOString();

/** The Cluster, whose uid is its name, was made on day 10. Each backup is the day of its making and its writer's uid. */
function expired(...backups: [number, string?][]): string[] {
  const platform = platformWith(MANAGED_DATABASE);
  const cluster = find(preview(platform), 'Cluster', 'ilm-db');
  cluster.metadata.creationTimestamp = day(10);
  const snapshots = backups.map(([made, uid]) => ({
    apiVersion: 'snapshot.storage.k8s.io/v1',
    kind: 'VolumeSnapshot',
    metadata: {
      name: `${made}`,
      annotations: uid && { 'cnpg.io/clusterManifest': JSON.stringify({ metadata: { uid } }) },
    },
  }));
  const runs = backups.map(([made]) =>
    cloudNativePgRun({
      metadata: { name: `${made}`, creationTimestamp: day(made) },
      spec: { method: 'volumeSnapshot' },
      status: { phase: 'completed', snapshotBackupStatus: { elements: [{ name: `${made}` }] } },
    } as any),
  );
  const view = viewOf(platform, [cluster, ...snapshots]);
  return expiredPerDatabase(view, runs, 1, Date.parse(day(30))).map(({ name }) => name);
}

test('each database keeps its last backup', () => {
  expect(expired([1, 'lost'], [2, 'lost'], [11, 'ilm-db'], [12])).toEqual(['1', '11']);
});

test('a backup that was put back after the Cluster was made still counts for its writer', () => {
  expect(expired([11, 'lost'], [12, 'ilm-db'])).toEqual([]);
});

test('an earlier backup whose writer is unknown never expires', () => {
  expect(expired([1], [2], [11])).toEqual([]);
});
