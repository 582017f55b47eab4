import { defineKind, type FieldProblem } from '../../../definition/kind';
import { drainWarnings } from '../shared/drain';
import { standaloneBehaviour } from '../standalone/kind';
import { authAttributeInputs } from './auth-attributes';
import { CONNECTOR } from './declaration';
import { endpointOf, planConnector, registrationUrl } from './plan';
import { type Connector, connectorSpec, connectorStatus } from './schema';

const behaviour = standaloneBehaviour(planConnector);

export const connectorKind = defineKind({
  type: CONNECTOR,
  description: 'A provider service for an ILM platform, which can announce itself to that platform.',
  shortNames: ['conn'],
  spec: connectorSpec,
  status: connectorStatus,
  columns: [
    { name: 'Phase', jsonPath: '.status.phase' },
    { name: 'Ready', jsonPath: '.status.readyReplicas' },
    { name: 'Endpoint', jsonPath: '.status.endpoint' },
  ],
  example: {
    image: { repository: 'hub.omnitrustregistry.com/ilm/x509-compliance-provider', tag: '2.13.0' },
    service: {},
  },
  ...behaviour,
  // Degraded does not end a wait, because registration fails while a platform that is deployed with it is still
  // starting.
  readiness: { ...behaviour.readiness, failed: 'Stalled' },
  needs: (connector) => ({ inputs: [...planConnector(connector).inputs, ...authAttributeInputs(connector)] }),
  check: (connector) => [...behaviour.check(connector), ...checkPlatformUrl(connector)],
  warnings: ({ spec }) => [
    ...drainWarnings('spec.lifecycle.podDisruptionBudget', spec.lifecycle?.podDisruptionBudget, spec.replicas),
    ...(spec.registration?.authAttributes?.length
      ? [
          "spec.registration.authAttributes goes into git or Pulumi's state in the clear; if it holds a credential, move it to authAttributesSecretRef",
        ]
      : []),
  ],
  outputs: (connector) => ({ endpoint: endpointOf(connector) }),
});

function checkPlatformUrl({ spec: { registration } }: Connector): FieldProblem[] {
  if (!registration || registrationUrl(registration.platformUrl)) return [];
  return [{ path: ['spec', 'registration', 'platformUrl'], message: 'must be an http or https address' }];
}
