import { ROLE, ROLE_BINDING } from '../../../../../core/builtin-types';
import { OPENSHIFT_ROUTE } from '../../../../../core/foreign-types';
import type { AnyObject, KubeObject, ObjectOf } from '../../../../../core/objects';
import { edgeTrust, ROUTER_NAMESPACE } from '../../edge/trust';
import { edgeTlsSecret } from '../../features';
import { CERTIFICATE_HEADER, nameOf } from '../../names';
import { type Context, header, objectOf } from '../context';
import { EDGE_ROLE, userAnnotations } from './common';
import { GATEWAY_PORT_NAME } from '../components/gateway';
import { serviceAddress } from '../ports';

/** OpenShift accepts a Route that names a Secret only once its router may read that Secret. */
function routerAccess({ platform, spec }: Context, name: string): AnyObject[] {
  const rule = { apiGroups: [''], resources: ['secrets'], resourceNames: [edgeTlsSecret(spec)] };
  return [
    { ...header(platform, ROLE, name, EDGE_ROLE), rules: [{ ...rule, verbs: ['get', 'list', 'watch'] }] },
    {
      ...header(platform, ROLE_BINDING, name, EDGE_ROLE),
      roleRef: { apiGroup: ROLE.group, kind: ROLE.kind, name },
      subjects: [{ kind: 'ServiceAccount', name: 'router', namespace: ROUTER_NAMESPACE }],
    },
  ];
}

/**
 * The router overwrites its own X-SSL-Client-DER only while it asks for certificates, so a caller could forge that.
 * A Route's header is set on every request, and is empty without a certificate.
 */
function certificateHeader(context: Context): ObjectOf<typeof OPENSHIFT_ROUTE>['spec']['httpHeaders'] {
  const { configures, header: trusted } = edgeTrust(context);
  if (trusted && !configures) return undefined;
  const action = configures
    ? { type: 'Set' as const, set: { value: '%[ssl_c_der,base64]' } }
    : { type: 'Delete' as const };
  return { actions: { request: [{ name: CERTIFICATE_HEADER, action }] } };
}

export function renderRoute(context: Context, host: string): KubeObject[] {
  const { platform, spec } = context;
  const name = nameOf(platform, 'edge');
  const route = objectOf(
    platform,
    OPENSHIFT_ROUTE,
    { name, role: EDGE_ROLE, annotations: userAnnotations(spec) },
    {
      // A Route spells *.example.com as any one name in that domain, with a wildcard policy.
      host: host.replace(/^\*/, 'wildcard'),
      wildcardPolicy: host.startsWith('*') ? 'Subdomain' : 'None',
      to: { kind: 'Service', name: serviceAddress(spec, 'gateway').host },
      port: { targetPort: GATEWAY_PORT_NAME },
      httpHeaders: certificateHeader(context),
      tls: {
        termination: 'edge',
        insecureEdgeTerminationPolicy: 'Redirect',
        externalCertificate: { name: edgeTlsSecret(spec) },
      },
    },
  );
  return [...routerAccess(context, name), route];
}
