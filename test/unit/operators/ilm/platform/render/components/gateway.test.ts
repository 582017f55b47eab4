import { EDGE, find, platformWith, renderWith } from '../../../../../../support/ilm/platforms';

test("a published gateway Service leaves out Kong's status port", () => {
  const { supporting } = renderWith(platformWith({ gateway: { service: { type: 'LoadBalancer', port: 80 } } }));
  expect(find(supporting, 'Service', 'api-gateway').spec.ports).toEqual([
    { name: 'consumer', port: 80, targetPort: 8000, protocol: 'TCP' },
  ]);
});

test("choosing the type of the gateway's Service does not move its port", () => {
  const { supporting, edge } = renderWith(platformWith(EDGE, { gateway: { service: { type: 'LoadBalancer' } } }));
  expect(find(supporting, 'Service', 'api-gateway').spec.ports).toMatchObject([{ port: 8000 }]);
  expect(find(edge, 'Ingress', 'ilm-platform-core').spec.rules[0].http.paths[0].backend.service.port.number).toBe(8000);
});
