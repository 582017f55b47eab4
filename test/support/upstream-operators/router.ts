import { GATEWAY, HTTP_ROUTE, OPENSHIFT_ROUTE } from '../../../src/core/foreign-types';
import { condition, type Pass, type UpstreamOperator } from './controller';

/** A Gateway API condition, whose reason is its type when it is true. */
function verdict(pass: Pass, before: any[] | undefined, type: string, refusal?: { reason: string; message: string }) {
  const refused = pass.fails('refusedRoute') ? refusal : undefined;
  const observedGeneration = pass.object.metadata.generation;
  return condition(before, type, !refused, { reason: type, message: '', observedGeneration, ...refused });
}

function reconcileGateway(pass: Pass): Promise<void> {
  const before = pass.object.status?.conditions;
  const message = 'No listener is valid';
  return pass.setStatus({
    conditions: [
      verdict(pass, before, 'Accepted', { reason: 'ListenersNotValid', message }),
      verdict(pass, before, 'Programmed', { reason: 'Invalid', message }),
    ],
  });
}

function reconcileHttpRoute(pass: Pass): Promise<void> {
  const { spec, status } = pass.object;
  const refusal = { reason: 'NotAllowedByListeners', message: 'No listener allows routes from this namespace' };
  const parents = (spec.parentRefs ?? []).map((parentRef, index) => {
    const before = status?.parents?.[index]?.conditions;
    const conditions = [verdict(pass, before, 'Accepted', refusal), verdict(pass, before, 'ResolvedRefs')];
    return { parentRef, controllerName: 'example.com/gateway-controller', conditions };
  });
  return pass.setStatus({ parents });
}

function reconcileRoute(pass: Pass): Promise<void> {
  const { spec, status } = pass.object;
  const refusal = pass.fails('refusedRoute') && {
    reason: 'HostAlreadyClaimed',
    message: 'An older route has this host',
  };
  const admitted = condition(status?.ingress?.[0]?.conditions, 'Admitted', !refusal, refusal || {});
  return pass.setStatus({ ingress: [{ host: spec.host, routerName: 'default', conditions: [admitted] }] });
}

/** A Gateway API implementation and OpenShift's router, which accept whatever they are given. */
export const router: UpstreamOperator = {
  manager: 'router',
  reconcilers: [
    [GATEWAY, reconcileGateway],
    [HTTP_ROUTE, reconcileHttpRoute],
    [OPENSHIFT_ROUTE, reconcileRoute],
  ],
};
