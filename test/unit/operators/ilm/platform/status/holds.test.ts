import { isHold } from '../../../../../../src/operators/ilm/platform/status/holds';

test.each([
  ['DatabaseUpgradeBlocked True MajorUpgradeNeedsAck', true],
  ['MessagingMigration False DrainTimeout', true],
  ['UpgradeWaiting True BackupFailed', true],
  ['MessagingMigration True Draining', false],
  ['MessagingMigration False CleanupBlocked', false],
  ['UpgradeWaiting True WaitingForBackup', false],
  ['UpgradeWaiting True VolumeSnapshotsNotInstalled', false],
  ['BackupReady False BackupFailed', false],
])('%s holds an upgrade: %s', (text, expected) => {
  const [type, status, reason] = text.split(' ');
  expect(isHold({ type, status, reason } as any)).toBe(expected);
});
