import { NAMESPACE } from '../../../core/builtin-types';
import type { VELERO_BACKUP } from '../../../core/foreign-types';
import { canonicalJson } from '../../../core/json';
import type { ObjectOf } from '../../../core/objects';
import type { Reader } from '../../../runtime/pass/pass';
import type { BackupPlanSpec } from './schema';

type Wanted = NonNullable<BackupPlanSpec['velero']>;
type Taken = ObjectOf<typeof VELERO_BACKUP>['spec'];
type Names = readonly string[] | null | undefined;

/** Velero adds these to the exclusions of each backup, as it does the namespaces that have the label. */
const ALWAYS_EXCLUDED = ['volumesnapshots.snapshot.storage.k8s.io', 'volumesnapshotcontents.snapshot.storage.k8s.io'];
const EXCLUDE_LABEL = 'velero.io/exclude-from-backup';

/** The field of the plan that asks for more than a backup took, if there is one. */
export function uncoveredField(wanted: Wanted, taken: Taken, cluster: Reader): keyof Wanted | undefined {
  const isWanted = (name: string): boolean => {
    const namespace = cluster.get(NAMESPACE, name);
    if (!namespace || namespace.metadata.labels?.[EXCLUDE_LABEL] === 'true') return false;
    return includes(wanted.includedNamespaces, [name]) && !wanted.excludedNamespaces?.includes(name);
  };
  const excludable = [...ALWAYS_EXCLUDED, ...(wanted.excludedResources ?? [])];
  const covered: [keyof Wanted, boolean][] = [
    ['includedNamespaces', includes(taken.includedNamespaces, wanted.includedNamespaces)],
    ['excludedNamespaces', !taken.excludedNamespaces?.some(isWanted)],
    ['includedResources', includes(taken.includedResources, wanted.includedResources)],
    ['excludedResources', (taken.excludedResources ?? []).every((name) => excludable.includes(name))],
    ['labelSelector', [selection(undefined), selection(wanted.labelSelector)].includes(selection(taken.labelSelector))],
    ['snapshotVolumes', taken.snapshotVolumes !== false || wanted.snapshotVolumes === false],
    ['defaultVolumesToFsBackup', Boolean(taken.defaultVolumesToFsBackup) || !wanted.defaultVolumesToFsBackup],
  ];
  return covered.find(([, isCovered]) => !isCovered)?.[0];
}

/** To Velero an empty list means everything, as `*` does. */
function includes(taken: Names, wanted: Names): boolean {
  if (!taken?.length || taken.includes('*')) return true;
  return (wanted ?? ['*']).every((name) => taken.includes(name));
}

/** A selector without the empty parts, which Velero drops. */
function selection(selector: Taken['labelSelector']): string {
  const terms = (selector?.matchExpressions ?? []).map(({ key, operator, values = [] }) => [key, operator, values]);
  return canonicalJson([selector?.matchLabels ?? {}, terms]);
}
