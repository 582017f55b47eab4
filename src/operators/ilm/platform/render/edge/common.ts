import { edgeNeedsCertManager } from '../../features';
import type { PlatformSpec } from '../../schema';

/** The role in the labels of what carries or shapes the edge's traffic. */
export const EDGE_ROLE = 'platform-edge';
export const INGRESS_ROLE = 'ilm-platform-core';

const ISSUER_ANNOTATION = /^cert-manager\.io\/(cluster-issuer|issuer|issuer-kind|issuer-group)$/;

/** Without those that would have cert-manager make a second Certificate for the same Secret. */
export function userAnnotations(spec: PlatformSpec): Record<string, string> {
  const startsShim = (key: string): boolean =>
    ISSUER_ANNOTATION.test(key) || (key === 'kubernetes.io/tls-acme' && edgeNeedsCertManager(spec));
  return Object.fromEntries(Object.entries(spec.edge?.annotations ?? {}).filter(([key]) => !startsShim(key)));
}
