import { wantsServiceMonitor } from '../shared/workload';
import { componentsOf, fieldOf, settingsOf } from './features';
import type { ComponentKey } from './names';
import type { PlatformSpec } from './schema';
import type { PlatformVersion } from './versions';

/** The schema's default, which the connectors serve. None of a Platform's own images serves Prometheus metrics. */
const DEFAULT_PATH = '/v1/metrics';

/** Whether a ServiceMonitor is asked for that would only ever get a 404. Another path or image may well serve. */
export function hasNothingToScrape(spec: PlatformSpec, key: ComponentKey): boolean {
  const { metrics, image } = settingsOf(spec, key);
  return wantsServiceMonitor(metrics) && metrics?.path === DEFAULT_PATH && !image?.name;
}

export function scrapingWarnings(spec: PlatformSpec, version: PlatformVersion): string[] {
  return componentsOf(spec, version)
    .filter((key) => hasNothingToScrape(spec, key))
    .map(
      (key) =>
        `${fieldOf(key)}.metrics gets no ServiceMonitor: the image serves ` +
        `nothing at ${DEFAULT_PATH}. Remove the block, or set its path if you have made the component serve metrics.`,
    );
}
