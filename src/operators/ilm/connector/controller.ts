import { timestamp } from '../../../core/time';
import { findCondition } from '../../../runtime/pass/conditions';
import type { Controller } from '../../../runtime/controller';
import { after, done, type Outcome, stalled } from '../../../runtime/pass/outcome';
import type { Pass } from '../../../runtime/pass/pass';
import { imageReference } from '../shared/image';
import { converge, reportHealth, standaloneController } from '../standalone/controller';
import { readAuthAttributes } from './auth-attributes';
import { connectorDeclaration } from './declaration';
import { endpointOf, planConnector } from './plan';
import { type Answer, Registrar, retryDelayMs } from './registration';
import type { Connector } from './schema';

/**
 * Successful registrations that are not yet stored in a status, by the Connector's uid. The platform would reject a
 * second call.
 */
type Unrecorded = Map<string, Answer>;

export function connectorController(): Controller<Connector> {
  const unrecorded: Unrecorded = new Map();
  const registrar = new Registrar();
  return standaloneController(connectorDeclaration, planConnector, async (pass, plan, findInput) => {
    const { phase, fault, deployment } = await converge(pass, plan, findInput);
    pass.setStatus({
      replicas: deployment.status?.replicas ?? 0,
      endpoint: endpointOf(pass.object),
      currentImage: imageReference(plan.image),
    });
    if (phase === 'Running' && pass.object.spec.registration && !pass.status.registration?.uuid) {
      return announce(pass, registrar, unrecorded);
    }
    reportHealth(pass, fault);
    return done;
  });
}

async function announce(pass: Pass<Connector>, registrar: Registrar, unrecorded: Unrecorded): Promise<Outcome> {
  const uid = pass.object.metadata.uid!;
  let answer = unrecorded.get(uid);
  if (!answer) {
    const authAttributes = await readAuthAttributes(pass);
    if (!Array.isArray(authAttributes)) {
      reportHealth(pass, authAttributes);
      return stalled(authAttributes.message);
    }
    await pass.checkpoint();
    answer = await registrar.register(pass.object, authAttributes, pass.signal);
  }
  if (!answer.accepted) {
    const remedy = answer.transient ? 'It will be tried again' : 'Correct spec.registration';
    const message = `The registration failed: ${answer.cause}. ${remedy}.`;
    reportHealth(pass, { reason: 'RegistrationFailed', message });
    const since = findCondition(pass.status, 'Degraded')!.lastTransitionTime;
    return answer.transient ? after(retryDelayMs(since, pass.now)) : stalled(message);
  }

  unrecorded.set(uid, answer);
  pass.setStatus({ registration: { uuid: answer.uuid, status: answer.status, registeredAt: timestamp(pass.now) } });
  pass.event('Normal', 'Registered', 'The platform has accepted the connector.');
  reportHealth(pass, undefined);
  await pass.checkpoint();
  unrecorded.delete(uid);
  return done;
}
