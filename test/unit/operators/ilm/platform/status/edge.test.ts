import * as types from '../../../../../../src/core/foreign-types';
import { awaitEdge, awaitSuppliedSecret } from '../../../../../../src/operators/ilm/platform/status/edge';
import { OWN_GATEWAY } from '../../../../../../src/operators/ilm/platform/names';
import { live, says } from '../fixtures';

const router = (host, condition) => ({ host, ...says(condition) });

const SPECS = {
  Cluster: { instances: 3, imageName: 'pg:18.1' },
  Deployment: { replicas: 2 },
  HTTPRoute: { parentRefs: [{ name: 'ours' }] },
  Route: { host: 'ours' },
};

describe('the edge', () => {
  const acme = live(types.ISSUER, says('Ready True'), { acme: {} });
  const [pending, issued] = ['Ready False', 'Ready True'].map((text) => live(types.CERTIFICATE, says(text)));
  const order = (name): any => ({ metadata: { annotations: { 'cert-manager.io/certificate-name': name } } });
  const route = (reason) =>
    live(types.OPENSHIFT_ROUTE, { ingress: [router('ours', `Admitted False ${reason}`)] }, SPECS.Route);
  const gateway = live(types.GATEWAY, says('Accepted False ListenersNotValid'));
  const refusedOn = (sectionName, name: string = OWN_GATEWAY) => {
    const parentRef = { name, sectionName };
    const parents = [{ parentRef, ...says('Accepted False NoMatchingParent') }];
    return live(types.HTTP_ROUTE, { parents }, { parentRefs: [parentRef] });
  };

  test.each([
    ['a certificate of a CA', [pending], [], 'WaitingForEdge'],
    ["one of Let's Encrypt", [acme, pending], [], 'WaitingForAcme'],
    ["one of the user's ACME issuer", [pending], [order('x')], 'WaitingForAcme'],
    ["one beside another's Order", [pending], [order('other')], 'WaitingForEdge'],
    ['a Gateway without its ACME certificate', [acme, pending, gateway], [], 'WaitingForAcme'],
    ['a route on its HTTPS listener', [acme, pending, gateway, refusedOn('https')], [], 'WaitingForAcme'],
    ['the same under a CA', [pending, gateway, refusedOn('https')], [], 'WaitingForEdge'],
    ['that route once the certificate is there', [acme, issued, refusedOn('https')], [], 'EdgeFailed'],
    ['a refused route on the HTTP listener', [acme, pending, refusedOn('http')], [], 'EdgeFailed'],
    ["a refused route on the user's Gateway", [acme, pending, refusedOn('https', 'theirs')], [], 'EdgeFailed'],
    ['a Route without it', [acme, pending, route('ExternalCertificateValidationFailed')], [], 'WaitingForAcme'],
    ['a Route whose host is taken', [acme, pending, route('HostAlreadyClaimed')], [], 'EdgeFailed'],
    ['a refused Gateway that has its certificate', [acme, issued, gateway], [], 'EdgeFailed'],
    ['an issued certificate', [acme, issued], [order('x')], undefined],
  ])('waits for %s as it should', (_, objects, orders, reason) => {
    expect(awaitEdge(objects, orders)?.reason).toBe(reason);
  });
});

test.each([
  ['secret', undefined, 'tls.crt'],
  ['secret', { 'tls.crt': 'eA==' }, 'tls.key'],
  ['secret', { 'tls.crt': 'eA==', 'tls.key': 'eA==' }, undefined],
  ['internal', undefined, undefined],
])('an edge with the source %s, whose Secret holds %j, waits for %s', async (source, data, key) => {
  const view: any = {
    object: { spec: { edge: { enabled: true, tls: { source, secretRef: 'mine' } } } },
    read: () => Promise.resolve(data && { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'mine' }, data }),
  };
  expect(await awaitSuppliedSecret(view)).toEqual(
    key && { reason: 'WaitingForEdge', message: expect.stringContaining(`${key} of Secret mine`) },
  );
});
