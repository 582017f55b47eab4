import { SECRET } from '../../../src/core/builtin-types';
import * as types from '../../../src/core/foreign-types';
import type { ResourceType } from '../../../src/core/objects';
import { controllerOf } from '../../../src/kube/ssa/stamp';
import { isTrue, login, type Pass, referenceTo, RETRY, type UpstreamOperator } from './controller';
import { omitEmpty } from './go-encoding';

/** Does the work on the cluster that comes before the call to the broker. Gives the error, if there is one. */
type Step = (pass: Pass) => Promise<string | undefined> | string | undefined;

const brokerError = (code: number, error: string, reason: string) => `Error ${code} (${error}): ${reason}`;

function isDeclared(pass: Pass, type: ResourceType, name: string): boolean {
  const { vhost, rabbitmqClusterReference } = pass.object.spec;
  return pass
    .list(type)
    .filter(({ spec }) => spec.rabbitmqClusterReference.name === rabbitmqClusterReference.name)
    .some((each) => each.spec.name === name && (each.spec.vhost ?? vhost) === vhost && isTrue(each, 'Ready'));
}

const needsVhost: Step = (pass) => {
  const { vhost } = pass.object.spec;
  if (vhost === '/' || isDeclared(pass, types.RABBITMQ_VHOST, vhost)) return undefined;
  return brokerError(404, 'Object Not Found', 'Not Found');
};

const needsEnds: Step = (pass) => {
  const { source, destination, destinationType, vhost } = pass.object.spec;
  const missing = (what: string, name: string) =>
    brokerError(404, 'not_found', `no ${what} '${name}' in vhost '${vhost}'`);
  if (!isDeclared(pass, types.RABBITMQ_EXCHANGE, source)) return missing('exchange', source);
  const type = destinationType === 'queue' ? types.RABBITMQ_QUEUE : types.RABBITMQ_EXCHANGE;
  return isDeclared(pass, type, destination) ? undefined : missing(destinationType, destination);
};

const mayRefuseQueue: Step = (pass) => {
  const { name, vhost } = pass.object.spec;
  if (!pass.fails('refusedQueue')) return undefined;
  return brokerError(400, 'bad_request', `inequivalent arg 'durable' for queue '${name}' in vhost '${vhost}'`);
};

const makeCredentials: Step = async (pass) => {
  const { name } = pass.object.metadata;
  if (pass.object.status?.credentials) return undefined;
  await pass.apply(SECRET, {
    metadata: { name: `${name}-user-credentials`, ownerReferences: [referenceTo(pass.object, false)] },
    stringData: login(name),
  });
  return undefined;
};

const giveToUser: Step = async (pass) => {
  const { spec, metadata } = pass.object;
  if (!spec.userReference) return undefined;
  const user = pass.get(types.RABBITMQ_USER, spec.userReference.name);
  if (!user) return 'failed create Permission, missing User';
  if (!user.status?.username) return 'this User does not have an username set in its status';
  const isUser = ({ kind, name }) => kind === 'User' && name === user.metadata.name;
  const controller = controllerOf(pass.object);
  if (controller && !isUser(controller)) {
    return `failed set controller reference: Object ${metadata.namespace}/${metadata.name} is already owned by another ${controller.kind} controller ${controller.name}`;
  }
  const others = (metadata.ownerReferences ?? []).filter((each) => !isUser(each));
  await pass.update({ ownerReferences: [...others, referenceTo(user)], spec: reencoded(spec) });
  return undefined;
};

const reencoded = (spec: any) => omitEmpty(spec, ['arguments', 'limits']);

/** Why the operator cannot reach this broker's management API, if it cannot. */
function connectionError(pass: Pass, { metadata, spec }: any): string | undefined {
  // It prefers TLS where the broker has it, and trusts only the public authorities.
  const usual = `${spec.tls?.secretName ? 'https' : 'http'}://${metadata.name}.${metadata.namespace}.svc`;
  const url = metadata.annotations?.['rabbitmq.com/operator-connection-uri'] ?? usual;
  if (pass.fails('crashingBroker', { metadata })) return `Put "${url}/api": connection refused`;
  return url.startsWith('https:') ? `Put "${url}/api": x509: certificate signed by unknown authority` : undefined;
}

function reconciler(type: ResourceType, { prepare, checks = [] }: { prepare?: Step; checks?: Step[] }) {
  const finalizer = `deletion.finalizers.${type.plural}.rabbitmq.com`;
  return async (pass: Pass) => {
    const { spec, metadata } = pass.object;
    const { finalizers = [], deletionTimestamp, name } = metadata;
    const setFinalizers = (list: string[]) => pass.update({ finalizers: list, spec: reencoded(spec) });
    const cluster = pass.get(types.RABBITMQ_CLUSTER, spec.rabbitmqClusterReference.name);
    const unreachable = cluster && connectionError(pass, cluster);
    const isDown = cluster && (!cluster.status?.defaultUser || Boolean(unreachable));

    if (deletionTimestamp) {
      if (isDown) return RETRY;
      if (finalizers.includes(finalizer)) await setFinalizers(finalizers.filter((each) => each !== finalizer));
      return;
    }
    if (!cluster) return RETRY;

    const declare = async () => {
      if (!cluster.status?.defaultUser) return 'failed to retrieve cluster from reference: no status.defaultUser set';
      if (!finalizers.includes(finalizer)) await setFinalizers([...finalizers, finalizer]);
      const unprepared = await prepare?.(pass);
      if (unprepared) return unprepared;
      if (unreachable) return unreachable;
      // The operator looks at the broker again only when the object changes, or after a failure.
      if (isTrue(pass.object, 'Ready') && !pass.fails('refusedQueue')) return undefined;
      return checks.map((check) => check(pass)).find(Boolean);
    };
    const isSettled = isTrue(pass.object, 'Ready') && pass.object.status.observedGeneration === metadata.generation;
    if (isDown && isSettled) return;
    const message = await declare();
    const hasCredentials = type === types.RABBITMQ_USER && pass.object.metadata.finalizers?.includes(finalizer);
    await pass.setStatus({
      conditions: [
        pass.condition('Ready', !message, { reason: `${message ? 'Failed' : 'Successful'}CreateOrUpdate`, message }),
      ],
      // A failure leaves the generation that last succeeded.
      observedGeneration: message ? undefined : pass.object.metadata.generation,
      ...(type === types.RABBITMQ_USER && { username: hasCredentials ? login(name).username : '' }),
      ...(hasCredentials && { credentials: { name: `${name}-user-credentials` } }),
    });
    return message ? RETRY : undefined;
  };
}

const STEPS: [ResourceType, { prepare?: Step; checks?: Step[] }][] = [
  [types.RABBITMQ_VHOST, {}],
  [types.RABBITMQ_USER, { prepare: makeCredentials }],
  [types.RABBITMQ_PERMISSION, { prepare: giveToUser, checks: [needsVhost] }],
  [types.RABBITMQ_EXCHANGE, { checks: [needsVhost] }],
  [types.RABBITMQ_QUEUE, { checks: [needsVhost, mayRefuseQueue] }],
  [types.RABBITMQ_BINDING, { checks: [needsVhost, needsEnds] }],
];

/** The RabbitMQ messaging topology operator 1.19.2. Its webhook is in `topology-webhook.ts`. */
export const rabbitMqTopology: UpstreamOperator = {
  manager: 'manager',
  reads: [types.RABBITMQ_CLUSTER],
  reconcilers: STEPS.map(([type, steps]) => [type, reconciler(type, steps)]),
};
