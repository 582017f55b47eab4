import type { PlatformState } from '../decision/observation';
import { wantsCertificateSignIn } from '../edge/checks';
import { edgeTrust, type Obstacle } from '../edge/trust';
import { CLIENT_TRAFFIC_POLICY } from '../edge/types';
import { userCaBundle } from '../features';
import type { Cache } from '../live';
import { OWN_GATEWAY } from '../names';
import type { Cause, Report } from './report';

const CONDITION = 'CertificateSignIn';

/** Envoy Gateway ignores our policy where another one names the same Gateway or its listener. */
function ignoredPolicy(live: Cache): Obstacle | undefined {
  const ancestors = live.get(CLIENT_TRAFFIC_POLICY, OWN_GATEWAY)?.status?.ancestors ?? [];
  const verdict = ancestors
    .flatMap(({ conditions = [] }) => conditions)
    .find(
      ({ type, status }) => (type === 'Accepted' && status === 'False') || (type === 'Overridden' && status === 'True'),
    );
  const message =
    `Envoy Gateway does not apply ClientTrafficPolicy ${OWN_GATEWAY}: ${verdict?.message}. ` +
    'If a policy of yours verifies certificates, describe it in spec.gateway.trustedEdge.';
  return verdict && { reason: 'EdgeAsksForNoCertificate', message };
}

/** Says whether a client's certificate can reach core. Available does not wait for it: all else is served. */
export function certificateSignInReport(live: Cache, { platform: { spec }, facts }: PlatformState): Report {
  // Whoever has named a CA may have users with certificates, also where the spec shows none.
  if (!wantsCertificateSignIn(spec) && !userCaBundle(spec)) return { type: CONDITION };
  const trust = edgeTrust({ ...facts, spec });
  const obstacle = trust.configures === 'envoyGateway' ? ignoredPolicy(live) : trust.obstacle;
  const trusted: Cause = {
    reason: 'EdgeTrusted',
    message: 'The gateway passes on the certificates that the edge verifies.',
  };
  return { type: CONDITION, condition: { status: !obstacle, ...(obstacle ?? trusted) }, warning: obstacle };
}
