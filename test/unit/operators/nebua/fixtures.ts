import { identity } from '../../../../src/operators/nebua/identity';

export const NOW = Date.parse('2026-06-01T12:00:00Z');
export const MINUTE = 60_000;
export const ago = (minutes: number) => new Date(NOW - minutes * MINUTE).toISOString();

export const DEFAULTS: any = Object.fromEntries(
  Object.entries(identity.settings).map(([key, setting]: [string, any]) => [key, setting.default]),
);

export const is = (type: string, status: string, more = {}) => ({ type, status, lastTransitionTime: ago(30), ...more });

export function pod(
  name: string,
  container: any = { ready: true },
  { node = 'a', revision = '1', ...status }: any = {},
): any {
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name, namespace: 'shop', labels: { app: 'web', 'pod-template-hash': revision } },
    spec: { nodeName: node, containers: [{ name: 'app', ports: [{ name: 'http' }] }] },
    status: {
      conditions: [is('Ready', container.ready ? 'True' : 'False')],
      containerStatuses: [{ name: 'app', image: 'web:1', restartCount: 0, ...container }],
      ...status,
    },
  };
}

export function workload(spec = {}, status = {}, kind = 'Deployment'): any {
  const template = { metadata: { labels: { app: 'web' } }, spec: { containers: [{ name: 'app' }] } };
  return { apiVersion: 'apps/v1', kind, metadata: { name: 'web' }, spec: { replicas: 2, template, ...spec }, status };
}

export function node(name: string, conditions: object[] = [is('Ready', 'True')], spec = {}, metadata = {}): any {
  return { apiVersion: 'v1', kind: 'Node', metadata: { name, ...metadata }, spec, status: { conditions } };
}
