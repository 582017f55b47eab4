import { getProject, getStack, log, RunError } from '@pulumi/pulumi';
import { buildGraph } from '../../environment/graph/build';
import { loadStack } from '../../environment/stacks';
import { messageOf, UserError } from '../../core/errors';
import { markUnit } from './marks';
import { type StackOutputs, stackOutputs } from './outputs';
import { connectCluster } from './provider';
import { registerUnits } from './register';
import { refuseUnaskedRemoval } from './removal-guard';
import { unsuppliedInputs, withSecrets } from './secrets';
import { readSettings } from './settings';
import { refuseSecondUpstream } from './upstream-guard';

/** The whole Pulumi program: deploys the current stack's environment. `project` is the folder that holds stacks/. */
export async function deployStack(project: string): Promise<StackOutputs> {
  try {
    return await deploy(project);
  } catch (error) {
    throw reportable(error);
  }
}

async function deploy(project: string): Promise<StackOutputs> {
  const { environment, secrets, waiting, forceUpstream } = readSettings();
  const stack = loadStack(environment, project);
  const graph = await buildGraph(stack, { vendor: true });
  for (const warning of [...graph.warnings, ...unsuppliedInputs(graph.missingInputs, secrets)]) await log.warn(warning);

  const planned = withSecrets(graph, secrets);
  const cluster = await connectCluster(project);
  const operators = (stack.environment.operators ?? []).map(({ operator }) => operator);
  const { existingNamespaces } = stack.environment;
  const live = { client: cluster.client, id: `${getProject()}/${getStack()}`, operators, existingNamespaces };
  await refuseUnaskedRemoval(live, planned, graph.upstreamOptions);
  if (!forceUpstream) await refuseSecondUpstream(cluster.client, planned);
  await registerUnits(await Promise.all(planned.map((unit) => markUnit(unit, live))), cluster, waiting);
  return stackOutputs(graph.resources);
}

/** Pulumi prints a RunError's message alone, so only a fault in the program shows a stack trace. */
function reportable(error: unknown): RunError {
  const explained = error instanceof UserError || RunError.isInstance(error);
  const trace = explained ? undefined : (error as Partial<Error>).stack;
  // Pulumi still colours the error's own stack, and Node 20 can loop until memory runs out on Pulumi's frames in it.
  return Object.assign(new RunError(trace ?? messageOf(error)), { stack: 'RunError' });
}
