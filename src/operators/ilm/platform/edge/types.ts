import { resourceType } from '../../../../core/objects';
import type { View } from '../../../../core/operator/view';

/** The kinds through which an edge is told to ask for client certificates, with the fields that we set. */

const TRAEFIK = 'traefik.io/v1alpha1';

export const TRAEFIK_MIDDLEWARE = resourceType<{
  spec: {
    headers?: { customRequestHeaders: Record<string, string> };
    redirectScheme?: { scheme: string; permanent: boolean };
    passTLSClientCert?: { pem: boolean };
  };
}>(TRAEFIK, 'Middleware', 'middlewares');

export const TRAEFIK_TLS_OPTION = resourceType<{
  spec: { clientAuth: { clientAuthType: 'VerifyClientCertIfGiven'; secretNames: string[] } };
}>(TRAEFIK, 'TLSOption', 'tlsoptions');

export interface Reference {
  group: string;
  kind: string;
  name: string;
}

export const CLIENT_TRAFFIC_POLICY = resourceType<{
  spec: {
    targetRefs: Reference[];
    tls: { clientValidation: { optional: boolean; caCertificateRefs: Reference[] } };
    headers: { xForwardedClientCert: { mode: 'SanitizeSet'; certDetailsToAdd: 'Cert'[] } };
  };
  status?: { ancestors?: { conditions?: { type: string; status: string; message: string }[] }[] };
}>('gateway.envoyproxy.io/v1alpha1', 'ClientTrafficPolicy', 'clienttrafficpolicies');

/** The kinds that each edge needs for that. */
export const CLIENT_AUTH_KINDS = {
  traefik: [TRAEFIK_MIDDLEWARE, TRAEFIK_TLS_OPTION],
  envoyGateway: [CLIENT_TRAFFIC_POLICY],
};

export function edgesWithoutCrds(view: Pick<View, 'isServed'>): (keyof typeof CLIENT_AUTH_KINDS)[] {
  const edges = Object.keys(CLIENT_AUTH_KINDS) as (keyof typeof CLIENT_AUTH_KINDS)[];
  return edges.filter((edge) => !CLIENT_AUTH_KINDS[edge].every((type) => view.isServed(type)));
}

export type EdgeController = 'traefik' | 'nginx' | 'envoyGateway' | 'router' | 'other';
