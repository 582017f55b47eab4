import { k8s } from 'cdk8s-plus-28';
import type { Construct } from 'constructs';
import { SERVICE_MONITOR } from '../../core/foreign-types';
import type { ObjectOf } from '../../core/objects';
import { PlainObject } from '../plain-object';
import { type InstallPlan, metadataOf } from '../../definition/install/plan';

const portName = (secure: boolean): string => (secure ? 'https' : 'metrics');

export function addMetricsService(scope: Construct, plan: InstallPlan): void {
  if (!plan.metrics) return;
  const { port, secure } = plan.metrics;
  new k8s.KubeService(scope, 'metrics', {
    metadata: metadataOf(plan, plan.names.metricsService),
    spec: {
      selector: plan.names.selector,
      ports: [{ name: portName(secure), port, protocol: 'TCP', targetPort: k8s.IntOrString.fromString('metrics') }],
    },
  });
}

export function addServiceMonitor(scope: Construct, plan: InstallPlan): void {
  const secure = plan.metrics?.secure ?? false;
  const authenticated = {
    scheme: 'https',
    ...(plan.monitorTokenSecret
      ? { authorization: { credentials: { name: plan.monitorTokenSecret, key: 'token' } } }
      : { bearerTokenFile: '/var/run/secrets/kubernetes.io/serviceaccount/token' }),
    // The operator signs its own certificate when it starts.
    tlsConfig: { insecureSkipVerify: true },
  } as const;
  const monitor: ObjectOf<typeof SERVICE_MONITOR> = {
    apiVersion: SERVICE_MONITOR.apiVersion,
    kind: SERVICE_MONITOR.kind,
    metadata: { ...metadataOf(plan, plan.names.deployment), labels: { ...plan.monitorLabels, ...plan.labels } },
    spec: {
      selector: { matchLabels: plan.names.selector },
      endpoints: [{ port: portName(secure), path: '/metrics', ...(secure ? authenticated : {}) }],
    },
  };
  new PlainObject(scope, 'service-monitor', monitor);
}
