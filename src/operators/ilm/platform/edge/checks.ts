import { isIP } from 'node:net';
import type { FieldProblem } from '../../../../definition/kind';
import { edgeController, edgeTrust, hasOwnClientAuth } from './trust';
import { adminCertificate, isManaged } from '../features';
import { corsOrigins } from '../render/components/kong-config';
import { checkShimAnnotations } from '../render/edge/shim-annotations';
import type { PlatformSpec } from '../schema';

/** What `validate` says about the edge and the gateway. */

/** Whether the spec shows that someone is meant to sign in with a certificate. */
export function wantsCertificateSignIn(spec: PlatformSpec): boolean {
  const { core, edge, gateway } = spec;
  const hasOwnSetup = hasOwnClientAuth(spec, 'nginx') || core?.clientCertHeader || gateway?.trustedEdge;
  return Boolean(adminCertificate(spec) || hasOwnSetup || edge?.listenerClientAuth);
}

export function edgeWarnings(spec: PlatformSpec): string[] {
  const { edge, gateway } = spec;
  const obstacle = wantsCertificateSignIn(spec) && edgeTrust({ spec }).obstacle;
  const controller = edgeController(spec);
  const isTraefikGateway = controller === 'traefik' && edge?.type === 'gatewayAPI';
  const usesListenerAuth = isTraefikGateway || (controller === 'router' && edge?.listenerClientAuth === 'existing');
  const { expose, sourceRanges } = gateway?.keycloakConsole ?? {};
  return [
    obstacle && `${obstacle.message} Nobody can sign in with a certificate.`,
    edge?.listenerClientAuth &&
      !usesListenerAuth &&
      'spec.edge.listenerClientAuth: existing is for a Route or Traefik by Gateway API, and managed for the latter alone',
    gateway?.cors?.origins?.includes('*') &&
      'spec.gateway.cors.origins: * is ignored, since every site could then call the platform. List the origins',
    gateway?.cors?.enabled &&
      corsOrigins(spec).length === 0 &&
      'spec.gateway.cors.enabled: has no effect until there is an origin or a host name',
    expose && !isManaged(spec, 'keycloak') && 'spec.gateway.keycloakConsole: has no effect without a managed Keycloak',
    sourceRanges && !expose && 'spec.gateway.keycloakConsole.sourceRanges: has no effect without expose',
  ].filter((warning) => typeof warning === 'string');
}

function checkRanges(ranges: readonly string[] | undefined, ...path: string[]): FieldProblem[] {
  return (ranges ?? []).flatMap((range, index) => {
    const [address = '', bits] = range.split('/');
    const isRange = isIP(address) !== 0 && Number(bits) <= (isIP(address) === 4 ? 32 : 128);
    return isRange
      ? []
      : [{ path: ['spec', 'gateway', ...path, index], message: 'must be a range such as 192.0.2.0/24' }];
  });
}

export function checkEdge(spec: PlatformSpec): FieldProblem[] {
  const { edge, gateway } = spec;
  return [
    ...checkShimAnnotations(spec),
    ...checkRanges(gateway?.trustedEdge?.cidrs, 'trustedEdge', 'cidrs'),
    ...checkRanges(gateway?.keycloakConsole?.sourceRanges, 'keycloakConsole', 'sourceRanges'),
    ...(edge?.gatewayAPI?.httpPort === (edge?.gatewayAPI?.httpsPort ?? 443)
      ? [{ path: ['spec', 'edge', 'gatewayAPI', 'httpPort'], message: 'must differ from httpsPort' }]
      : []),
  ];
}
