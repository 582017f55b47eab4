import type { KubeObject } from '../../core/objects';

/** The field manager that marks an object as installed by Keelson. Existing installs depend on this name. */
export const INSTALLER = 'keelson-install';
/** The field manager of what a Pulumi stack deploys. */
export const PULUMI_MANAGER = 'keelson-pulumi';

interface Tool {
  readonly name: string;
  /** The labels and annotations by which it marks its objects. */
  readonly marks?: readonly string[];
  /** Its field managers. */
  readonly managers?: RegExp;
}

/** The tools that would undo a change. OLM is last, since it also labels the Subscriptions that the others apply. */
const TOOLS: readonly Tool[] = [
  { name: 'Flux', marks: ['kustomize.toolkit.fluxcd.io/name', 'helm.toolkit.fluxcd.io/name'] },
  {
    name: 'Argo CD',
    marks: ['argocd.argoproj.io/tracking-id', 'argocd.argoproj.io/instance'],
    managers: /^argocd-controller$/,
  },
  { name: 'Helm', marks: ['meta.helm.sh/release-name'] },
  { name: 'Pulumi', managers: new RegExp(`^(pulumi|${PULUMI_MANAGER}$)`) },
  { name: 'OLM', marks: ['olm.managed', 'olm.owner'] },
];

function managersOf({ metadata }: KubeObject): string[] {
  return (metadata.managedFields ?? []).map(({ manager = '' }) => manager);
}

export function isInstalledByUs(live: KubeObject): boolean {
  return managersOf(live).includes(INSTALLER);
}

export function isDeployedByStack(live: KubeObject): boolean {
  return managersOf(live).includes(PULUMI_MANAGER);
}

/** The tool that manages a live object, unless `keelson install` has taken it over. */
export function holderOf(live: KubeObject): string | undefined {
  if (isInstalledByUs(live)) return undefined;
  const marked = { ...live.metadata.labels, ...live.metadata.annotations };
  return TOOLS.find(
    ({ marks = [], managers }) =>
      marks.some((mark) => mark in marked) || managersOf(live).some((manager) => managers?.test(manager)),
  )?.name;
}
