import { CERTIFICATE } from '../../../../../core/foreign-types';
import type { KubeObject } from '../../../../../core/objects';
import { publicHost } from '../../features';
import type { Context } from '../context';
import { renderEdgeCertificate } from './certificate';
import { EDGE_ROLE, INGRESS_ROLE } from './common';
import { renderGatewayApi } from './gateway';
import { renderIngress } from './ingress';
import { renderRoute } from './route';

const EDGES = { ingress: renderIngress, gatewayAPI: renderGatewayApi, route: renderRoute };

/** Whether the object carries the traffic of any type of edge. */
export function isOfEdge({ kind, metadata }: KubeObject): boolean {
  const role = metadata.labels?.['app.kubernetes.io/component'] ?? '';
  return kind !== CERTIFICATE.kind && [EDGE_ROLE, INGRESS_ROLE].includes(role);
}

export function renderEdge(context: Context): KubeObject[] {
  const { spec } = context;
  const host = publicHost(spec);
  if (!spec.edge?.enabled || !host) return [];
  return [...renderEdgeCertificate(context, host), ...EDGES[spec.edge.type](context, host)];
}
