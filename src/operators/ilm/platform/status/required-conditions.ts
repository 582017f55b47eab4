import type { Condition } from '../../../../core/objects';
import { findCondition } from '../../../../runtime/pass/conditions';
import type { PlatformConditionType } from '../conditions';

/** The conditions that Available waits for. Each exists only while its feature is on. */
const REQUIRED_CONDITIONS: readonly PlatformConditionType[] = [
  'DatabaseReady',
  'MessagingReady',
  'KeycloakReady',
  'EdgeReady',
  'AdminCertReady',
  'OIDCConfigured',
  'AdminUserReady',
  'RegisteredInCore',
];

/** An ACME certificate needs a DNS name, which is often made only once the rest is there. */
export const ACME_WAIT = 'WaitingForAcme';

/** The reason of a part that serves, although it has yet to settle. */
export const PARTLY_READY = 'PartlyReady';

export function unmetConditions(status: unknown): Condition[] {
  return REQUIRED_CONDITIONS.flatMap((type) => findCondition(status, type) ?? []).filter(
    ({ status, reason }) => status !== 'True' && reason !== ACME_WAIT,
  );
}

/** Whether a Platform that is available stays so although this condition is not met. Core's pods count by themselves. */
export function stillServes({ reason }: Pick<Condition, 'reason'>): boolean {
  return reason === PARTLY_READY || reason === 'WaitingForCore';
}
