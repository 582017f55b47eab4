import type { KubeObject } from '../../../../../core/objects';
import { clientCaSecret, EDGE_HEADERS } from '../../edge/trust';
import { TRAEFIK_MIDDLEWARE, TRAEFIK_TLS_OPTION } from '../../edge/types';
import { CERTIFICATE_HEADER } from '../../names';
import { type Context, objectOf } from '../context';
import { EDGE_ROLE } from './common';

/** Traefik's own objects, for an Ingress and for an HTTPRoute. */

/** Traefik lets a caller's own values of these through. */
export const FORGEABLE_HEADERS = [CERTIFICATE_HEADER, EDGE_HEADERS.traefik.name];

const MIDDLEWARES = {
  'strip-certificate': {
    headers: { customRequestHeaders: Object.fromEntries(FORGEABLE_HEADERS.map((name) => [name, ''])) },
  },
  'pass-certificate': { passTLSClientCert: { pem: true } },
  'redirect-to-https': { redirectScheme: { scheme: 'https', permanent: true } },
};

export function middleware({ platform }: Context, job: keyof typeof MIDDLEWARES): KubeObject {
  return objectOf(platform, TRAEFIK_MIDDLEWARE, { name: `ilm-${job}`, role: EDGE_ROLE }, MIDDLEWARES[job]);
}

/** A certificate stays optional, since passwords and the enrolment protocols share the host. */
export function tlsOption({ platform, spec }: Context, name: string): KubeObject {
  const clientAuth = { clientAuthType: 'VerifyClientCertIfGiven' as const, secretNames: [clientCaSecret(spec)!] };
  return objectOf(platform, TRAEFIK_TLS_OPTION, { name, role: EDGE_ROLE }, { clientAuth });
}

/** How an Ingress's annotation names the object. Traefik collapses dashes in a Middleware's name alone. */
export function traefikReference({ kind, metadata: { name, namespace = 'default' } }: KubeObject): string {
  const id = `${namespace}-${name}`;
  return `${kind === TRAEFIK_MIDDLEWARE.kind ? id.replace(/-+/g, '-') : id}@kubernetescrd`;
}
