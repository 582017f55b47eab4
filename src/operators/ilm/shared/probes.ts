import type { Container, Probe } from 'kubernetes-types/core/v1';
import type { Probes } from './schema';

type ContainerProbes = Pick<Container, 'livenessProbe' | 'readinessProbe' | 'startupProbe'>;

export function httpProbe(path: string, port: number, timing: Omit<Probe, 'httpGet'> = {}): Probe {
  return { httpGet: { path, port }, ...timing };
}

/** An override with a path replaces the whole default probe, one with only timings tunes it, and an empty one removes it. */
export function overrideProbes(
  defaults: ContainerProbes,
  overrides: Probes | undefined,
  port: number,
): ContainerProbes {
  const choose = (fallback: Probe | undefined, override: Probes['liveness']): Probe | undefined => {
    if (!override) return fallback;
    const { path, ...given } = override;
    // The API server replaces a zero with its default, which would then look like drift.
    const timing = Object.fromEntries(Object.entries(given).map(([name, value]) => [name, value || undefined]));
    if (path) return httpProbe(path, port, timing);
    const tunes = path === undefined && Object.keys(timing).length > 0;
    return tunes && fallback ? { ...fallback, ...timing } : undefined;
  };
  return {
    livenessProbe: choose(defaults.livenessProbe, overrides?.liveness),
    readinessProbe: choose(defaults.readinessProbe, overrides?.readiness),
    startupProbe: choose(defaults.startupProbe, overrides?.startup),
  };
}
