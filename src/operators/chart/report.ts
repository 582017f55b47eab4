import type { Pass } from '../../runtime/pass/pass';
import type { ChartResource } from './plan';
import type { Release } from './release/releases';
import type { ChartReason } from './conditions';

export function refuse(pass: Pass<ChartResource>, reason: ChartReason, message: string): string {
  pass.setStatus({ observedGeneration: pass.object.metadata.generation });
  pass.setCondition({ type: 'Ready', status: false, reason, message });
  pass.event('Warning', reason, message);
  return message;
}

export function reportRelease(pass: Pass<ChartResource>, release: Release | undefined): void {
  const chart = release && `${release.chart.metadata.name}-${release.chart.metadata.version}`;
  pass.setStatus({
    deployedRelease: release && { name: pass.object.metadata.name, revision: release.version, chart: chart! },
  });
  pass.setCondition(
    release
      ? {
          type: 'Deployed',
          status: true,
          reason: 'Deployed',
          message: `Revision ${release.version} of ${chart} is deployed.`,
        }
      : {
          type: 'Deployed',
          status: false,
          reason: 'InstallError',
          message: 'No revision is deployed; see ReleaseFailed.',
        },
  );
}

export function reportHealth(pass: Pass<ChartResource>, unhealthy: string[]): void {
  pass.setStatus({ lastFailure: undefined });
  pass.removeCondition('ReleaseFailed');
  pass.setCondition(
    unhealthy.length === 0
      ? { type: 'Ready', status: true, reason: 'Healthy', message: 'Every object of the release is ready.' }
      : { type: 'Ready', status: false, reason: 'WorkloadNotReady', message: unhealthy.join('; ') },
  );
}
