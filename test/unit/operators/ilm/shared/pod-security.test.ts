import { formatPath } from '../../../../../src/core/json';
import { connectorKind } from '../../../../../src/operators/ilm/connector/kind';
import { planConnector } from '../../../../../src/operators/ilm/connector/plan';
import { forbiddenInPod } from '../../../../../src/operators/ilm/shared/pod-security';
import { findObstacle } from '../../../../../src/operators/ilm/standalone/inputs';
import { PODS } from '../../../../support/ilm/pod-security';

test.each(PODS)('%s', (_, pod, admitted) => {
  expect(forbiddenInPod(pod).length === 0).toBe(admitted);
});

test('a fragment is not refused for what it omits, removes or misshapes', () => {
  const spec = { hostPID: null, containers: [{ name: 'a' }, null, 'b'], volumes: { name: 'c' }, securityContext: [] };
  expect(forbiddenInPod({ spec })).toEqual([]);
});

describe('a Connector', () => {
  const connector = (securityContext: object): any => ({
    metadata: { name: 'a' },
    spec: { image: { name: 'a' }, service: { port: 80 }, sidecars: [{ name: 'b' }, { name: 'c', securityContext }] },
  });
  const obstacleOf = (resource: any) => findObstacle(planConnector(resource), () => undefined);

  test('is refused offline and by the operator, with the field named', () => {
    const asRoot = connector({ runAsUser: 0 });
    const field = 'spec.sidecars[1].securityContext.runAsUser';
    expect(connectorKind.check!(asRoot).map(({ path }) => formatPath(path))).toContain(field);
    expect(obstacleOf(asRoot)).toEqual({ reason: 'PodSecurityViolation', message: expect.stringContaining(field) });
  });

  test('is not refused for what hardening overwrites', () => {
    expect(obstacleOf(connector({ privileged: true, capabilities: { add: ['CHOWN'] } }))).toBeUndefined();
  });
});
