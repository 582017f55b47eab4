import { formatPath } from '../../../../core/json';
import type { FieldProblem } from '../../../../definition/kind';
import { isManaged } from '../features';
import type { Platform, PlatformSpec } from '../schema';
import type { Cause } from '../status/report';

/** A bare IPv6 address has at least two colons, so it never matches. */
const ENDS_IN_PORT = /^([^:]*|\[.*\]):\d*$/;

export function portsInHosts(spec: PlatformSpec): FieldProblem[] {
  return (['database', 'messaging'] as const)
    .filter((part) => !isManaged(spec, part) && ENDS_IN_PORT.test(spec[part].host ?? ''))
    .map((part) => ({ path: ['spec', part, 'host'], message: `must not hold a port; put that in spec.${part}.port` }));
}

export function portInHost({ platform }: { readonly platform: Platform }): Cause | undefined {
  const [problem] = portsInHosts(platform.spec);
  return problem && { reason: 'PortInHost', message: `${formatPath(problem.path)} ${problem.message}.` };
}
