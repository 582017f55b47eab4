import { GATEWAY, HTTP_ROUTE } from '../../../../../core/foreign-types';
import type { KubeObject, ObjectOf } from '../../../../../core/objects';
import { clientCaSecret, edgeTrust } from '../../edge/trust';
import { CLIENT_TRAFFIC_POLICY, TRAEFIK_MIDDLEWARE } from '../../edge/types';
import { edgeTlsSecret } from '../../features';
import { CERTIFICATE_HEADER, nameOf, OWN_GATEWAY } from '../../names';
import { type Context, objectOf, when } from '../context';
import { EDGE_ROLE } from './common';
import { serviceAddress } from '../ports';
import { FORGEABLE_HEADERS, middleware, tlsOption } from './traefik';

type RouteSpec = ObjectOf<typeof HTTP_ROUTE>['spec'];
type Rule = NonNullable<RouteSpec['rules']>[number];

const OWN = { name: OWN_GATEWAY, role: EDGE_ROLE };
const EVERY_PATH = [{ path: { type: 'PathPrefix' as const, value: '/' } }];

function ownGateway({ platform, spec }: Context, hostname: string): KubeObject {
  const { gatewayClassName = '', httpPort = 80, httpsPort = 443 } = spec.edge?.gatewayAPI ?? {};
  const listener = { hostname, allowedRoutes: { namespaces: { from: 'Same' as const } } };
  const tls = { mode: 'Terminate' as const, certificateRefs: [{ kind: 'Secret', name: edgeTlsSecret(spec) }] };
  const listeners = [
    { name: 'http', protocol: 'HTTP', port: httpPort, ...listener },
    { name: 'https', protocol: 'HTTPS', port: httpsPort, ...listener, tls },
  ];
  return objectOf(platform, GATEWAY, OWN, { gatewayClassName, listeners });
}

/** An ACME challenge's route matches its exact path, and so wins over this one. */
function redirect({ platform }: Context, hostname: string): KubeObject {
  const filters = [
    { type: 'RequestRedirect' as const, requestRedirect: { scheme: 'https' as const, statusCode: 301 as const } },
  ];
  return objectOf(
    platform,
    HTTP_ROUTE,
    { name: `${nameOf(platform, 'edge')}-http`, role: EDGE_ROLE },
    {
      parentRefs: [{ name: OWN_GATEWAY, sectionName: 'http' }],
      hostnames: [hostname],
      rules: [{ matches: EVERY_PATH, filters }],
    },
  );
}

/** It names the whole Gateway, so that an earlier policy of the user's, as for the PROXY protocol, stays in force. */
function envoyPolicy({ platform, spec }: Context): KubeObject {
  const caCertificateRefs = [{ group: '', kind: 'Secret', name: clientCaSecret(spec)! }];
  return objectOf(platform, CLIENT_TRAFFIC_POLICY, OWN, {
    targetRefs: [{ group: GATEWAY.group, kind: GATEWAY.kind, name: OWN_GATEWAY }],
    // Later releases prefer `mode`, which earlier ones lack.
    tls: { clientValidation: { optional: true, caCertificateRefs } },
    headers: { xForwardedClientCert: { mode: 'SanitizeSet', certDetailsToAdd: ['Cert'] } },
  });
}

/** Configures the Gateway to forward verified client certificates only. */
function clientAuth(context: Context): { objects: KubeObject[]; filters?: Rule['filters'] } {
  const { edge } = context.spec;
  const { configures, header } = edgeTrust(context);
  const remove = (...names: string[]) => ({
    type: 'RequestHeaderModifier' as const,
    requestHeaderModifier: { remove: names },
  });
  if (configures === 'traefik') {
    const passing = middleware(context, 'pass-certificate');
    const extensionRef = { group: TRAEFIK_MIDDLEWARE.group, kind: passing.kind, name: passing.metadata.name };
    return {
      objects: [passing, ...(edge?.listenerClientAuth === 'managed' ? [tlsOption(context, 'default')] : [])],
      filters: [remove(...FORGEABLE_HEADERS), { type: 'ExtensionRef', extensionRef }],
    };
  }
  const isUsers = edge?.gatewayAPI?.parentRef || (header && !configures);
  return {
    objects: configures === 'envoyGateway' ? [envoyPolicy(context)] : [],
    filters: isUsers ? undefined : [remove(CERTIFICATE_HEADER)],
  };
}

export function renderGatewayApi(context: Context, hostname: string): KubeObject[] {
  const { platform, spec } = context;
  const parentRef = spec.edge?.gatewayAPI?.parentRef;
  const { host: name, port } = serviceAddress(spec, 'gateway');
  const { objects, filters } = clientAuth(context);
  const route = {
    parentRefs: [parentRef ?? { name: OWN_GATEWAY, sectionName: 'https' }],
    hostnames: [hostname],
    rules: [{ matches: EVERY_PATH, filters, backendRefs: [{ name, port }] }],
  };
  return [
    ...objects,
    ...when(!parentRef, ownGateway(context, hostname), redirect(context, hostname)),
    objectOf(platform, HTTP_ROUTE, { name: nameOf(platform, 'edge'), role: EDGE_ROLE }, route),
  ];
}
