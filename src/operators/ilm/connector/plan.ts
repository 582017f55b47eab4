import { databaseClientLabel } from '../shared/database-client';
import { httpProbe } from '../shared/probes';
import { referencedInputs } from '../shared/references';
import type { Standalone } from '../standalone/render';
import type { Connector } from './schema';

export function planConnector({ metadata, spec }: Connector): Standalone {
  const { port, type } = spec.service;
  const timing = { periodSeconds: 10, failureThreshold: 3 };
  return {
    component: 'connector',
    metadata,
    image: spec.image,
    main: {
      livenessProbe: httpProbe('/v2/health/liveness', port, { ...timing, initialDelaySeconds: 15 }),
      readinessProbe: httpProbe('/v2/health/readiness', port, { ...timing, initialDelaySeconds: 5 }),
      startupProbe: httpProbe('/v2/health/liveness', port, { ...timing, failureThreshold: 45 }),
    },
    ports: { http: port },
    serviceType: type,
    inputs: referencedInputs(spec, 'spec'),
    spec: { ...spec, ...spec.lifecycle, podLabels: { ...databaseClientLabel(spec), ...spec.podLabels } },
  };
}

export function endpointOf({ metadata, spec }: Connector): string {
  return `http://${metadata.name}.${metadata.namespace}.svc.cluster.local:${spec.service.port}`;
}

/** Returns nothing if the text is no HTTP address. */
export function registrationUrl(platformUrl: string): URL | undefined {
  if (!/^https?:\/\//i.test(platformUrl) || !URL.canParse(platformUrl)) return undefined;
  const url = new URL(platformUrl);
  url.pathname = `${url.pathname.replace(/\/+$/, '')}/v2/connector/register`;
  return url;
}
