import type { Deployment } from 'kubernetes-types/apps/v1';
import { selectorText } from '../../core/selectors';
import { judge, READY, type Verdict, waiting } from '../../core/health';
import { shellCommand } from '../../core/shell';
import { type Condition, displayName, type KubeObject, type ResourceType } from '../../core/objects';
import type { Part, PartObjects } from '../../definition/insight';
import type { Operator } from '../../definition/operator';
import type { KubeClient } from '../../kube/client';
import { ifFound } from '../../kube/errors';
import { conditionsOf } from '../../runtime/pass/conditions';
import { controllerOf } from '../../kube/ssa/stamp';
import { hasPods, ifAllowed, type LiveResource, ownedTypes } from '../lookup';
import { podProblem } from '../readiness-pods';
import { inputPrerequisite } from '../verify/prerequisites';
import { type Branch, branchOf, heading } from './tree';

/** By convention, conditions of these names are good when True. */
const POSITIVE = /(Ready|Available|Healthy|Configured|Synced)$/;

function kubectl({ metadata: { namespace } }: KubeObject, ...args: string[]): string {
  return shellCommand(['kubectl', ...(namespace ? ['-n', namespace] : []), ...args]);
}

function describeCommand({ plural, group }: ResourceType, object: KubeObject): string {
  return kubectl(object, 'describe', `${plural}.${group}`, object.metadata.name);
}

export async function workloadBranch(client: KubeClient, workload: KubeObject, name: string): Promise<Branch> {
  const verdict = judge(workload, { type: 'rollout' });
  if (verdict.state === 'ready') return branchOf(name, verdict);
  const trouble = await ifAllowed(podProblem(client, workload));
  const pods = ['-l', selectorText((workload as Deployment).spec!.selector)];
  const command = trouble?.includes('exit code')
    ? kubectl(workload, 'logs', ...pods, '--all-containers', '--tail=50')
    : kubectl(workload, 'describe', `${workload.kind.toLowerCase()},pods`, ...pods);
  return branchOf(name, waiting([verdict.cause, trouble].filter(Boolean).join('; ')), command);
}

async function componentsOf(
  client: KubeClient,
  operator: Operator,
  { kind, resource }: LiveResource,
): Promise<Branch[]> {
  const { namespace, uid } = resource.metadata;
  const types = ownedTypes(operator, kind).filter(hasPods);
  const workloads = await Promise.all(
    types.map(async (type) => (await ifAllowed(client.list(type, { namespace }))) ?? []),
  );
  const own = workloads.flat().filter((workload) => controllerOf(workload)?.uid === uid);
  return Promise.all(own.map((workload) => workloadBranch(client, workload, workload.metadata.name)));
}

async function missingInputs(client: KubeClient, { kind, resource }: LiveResource): Promise<Branch[]> {
  const branches = (kind.needs?.(resource).inputs ?? []).map(async (input) => {
    const { subject, check } = inputPrerequisite(input, resource.metadata.namespace);
    const verdict = (await ifAllowed(check(client))) ?? READY;
    if (verdict.state === 'ready') return [];
    const what = input.kind.toLowerCase();
    const create = ['create', what, ...(input.kind === 'Secret' ? ['generic'] : []), input.name];
    const args = verdict.cause.includes('key')
      ? ['edit', what, input.name]
      : [...create, ...input.keys.map((key) => `--from-file=${key}=FILE`)];
    return [branchOf(subject, verdict, kubectl(resource, ...args))];
  });
  return (await Promise.all(branches)).flat();
}

function conditionBranch({ type, status, reason, message }: Condition): Branch {
  const said = `${reason}: ${message}`;
  if (!POSITIVE.test(type)) return { name: type, detail: `${status}, ${said}` };
  return branchOf(type, status === 'True' ? READY : waiting(said));
}

async function objectBranches(client: KubeClient, owner: KubeObject, objects: PartObjects): Promise<Branch[]> {
  const { type, onlyInTrouble } = objects;
  const { namespace } = owner.metadata;
  const selector =
    'name' in objects ? { fieldSelector: `metadata.name=${objects.name}` } : { labelSelector: objects.labelSelector };
  const found = (await ifAllowed(ifFound(client.list(type, { namespace, ...selector })))) ?? [];
  const branches = found.map(async (live) => {
    const [name, verdict] = [`${type.kind} ${live.metadata.name}`, objects.judge(live)];
    const pods = verdict.state === 'waiting' && hasPods(live) ? await workloadBranch(client, live, name) : undefined;
    return pods?.detail ? pods : branchOf(name, verdict, describeCommand(type, live));
  });
  return (await Promise.all(branches)).filter(({ state }) => !onlyInTrouble || state !== 'ready');
}

async function partBranch(client: KubeClient, owner: KubeObject, part: Part, condition: Condition): Promise<Branch> {
  const { status, reason, message } = condition;
  const children = await Promise.all((part.objects ?? []).map((objects) => objectBranches(client, owner, objects)));
  const state = reason.endsWith('Failed') ? 'failed' : 'waiting';
  const verdict: Verdict = status === 'True' ? READY : { state, cause: `${reason}: ${message}` };
  return { ...branchOf(part.name, verdict, part.command), children: children.flat() };
}

/** One resource, with all that it consists of and waits for. */
export async function resourceBranch(client: KubeClient, operator: Operator, live: LiveResource): Promise<Branch> {
  const { kind, resource } = live;
  const { parts = [], notes = [] } = (resource.spec ? kind.overview?.(resource) : undefined) ?? {};
  const conditions = conditionsOf(resource.status);
  const { ready, failed, held } = kind.readiness;
  const isMain = ({ type }: Condition): boolean => [ready, failed, held, 'Progressing'].includes(type);
  const others = conditions.filter((each) => !isMain(each) && !parts.some(({ condition }) => condition === each.type));
  const groups = [...new Set(parts.map(({ group }) => group))].map(async (name) => {
    const branches = parts
      .filter(({ group }) => group === name)
      .flatMap((part) =>
        conditions
          .filter(({ type }) => type === part.condition)
          .map((each) => partBranch(client, resource, part, each)),
      );
    return heading(name, await Promise.all(branches));
  });
  const children = await Promise.all([
    resource.spec ? missingInputs(client, live).then((inputs) => heading('Missing', inputs)) : [],
    componentsOf(client, operator, live).then((components) => heading('Components', components)),
    ...groups,
    heading('Conditions', others.map(conditionBranch)),
    notes.map(({ text, command }): Branch => ({ name: text, command })),
  ]);
  // The other conditions have branches of their own.
  const alone = { ...resource, status: { ...(resource.status as object), conditions: conditions.filter(isMain) } };
  const verdict = judge(alone, { type: 'condition', ...kind.readiness });
  return {
    ...branchOf(displayName(resource), verdict, describeCommand(kind.type, resource)),
    children: children.flat(),
  };
}
