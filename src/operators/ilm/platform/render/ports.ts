import { settingsOf } from '../features';
import { type ComponentKey, WORKLOADS } from '../names';
import type { PlatformSpec } from '../schema';

export const KONG_STATUS_PORT = 8100;
export const OPA_PORT = 8181;

const LISTENING: Partial<Record<ComponentKey, number>> = { gateway: 8000, provisioning: 8077 };

/** The port that the image listens on. `service.port` never moves it, since not every image could follow. */
export function containerPort(key: ComponentKey): number {
  return LISTENING[key] ?? 8080;
}

export function serviceAddress(spec: PlatformSpec, key: ComponentKey): { host: string; port: number } {
  const given = settingsOf(spec, key).service?.port;
  // The schema writes 8080 into every `service` block, which leaves the original's gateway on its own port.
  const isUnset = given === undefined || (key === 'gateway' && given === 8080);
  return { host: WORKLOADS[key], port: isUnset ? containerPort(key) : given };
}

export function serviceUrl(spec: PlatformSpec, key: ComponentKey): string {
  return `http://${authority(serviceAddress(spec, key))}`;
}

/** A host without the brackets that an IPv6 address may have come with. */
export function bareHost(host: string): string {
  return host.replace(/^\[(.*)\]$/, '$1');
}

/** `host:port` as URLs need it. */
export function authority({ host, port }: { host: string; port: number }): string {
  return host.includes(':') ? `[${bareHost(host)}]:${port}` : `${host}:${port}`;
}
