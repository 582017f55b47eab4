import { z } from 'zod';
import type { CustomResource } from '../../../core/objects';
import { anyJson, dateTime, int32, withRules } from '../../../definition/schema';
import type { Reports } from '../../../core/conditions';
import { metrics, service } from '../shared/schema';
import { lifecycleFields, standaloneFields, standaloneImage, standaloneStatus } from '../standalone/schema';
import type { StandaloneConditions } from '../standalone/conditions';

const attributes = z.array(
  z.object({
    name: z.string().describe('The name of the attribute.'),
    content: anyJson().describe('Its content, sent as it is.'),
  }),
);

const registration = z.object({
  platformUrl: z
    .string()
    .describe("The platform's API, /api included, such as http://core.ilm.svc.cluster.local:8080/api."),
  name: z.string().describe('The name under which the platform lists the connector.'),
  authType: z
    .enum(['none', 'basic', 'certificate', 'apiKey', 'jwt'])
    .describe('How the platform authenticates when it calls the connector.'),
  authAttributes: attributes
    .optional()
    .describe('The settings of that method. Whoever may read this resource can read them.'),
  authAttributesSecretRef: z
    .object({
      name: z.string().min(1).describe('The Secret, in the same namespace.'),
      key: z.string().default('authAttributes').describe('Its key that holds a JSON list of {name, content}.'),
    })
    .optional()
    .describe('Further authAttributes, for credentials. One from here replaces one of the same name in the spec.'),
  customAttributes: attributes.optional().describe('Values for custom attributes that the platform defines.'),
});

export const connectorSpec = z.object({
  image: withRules(standaloneImage, {
    rule: 'has(self.repository) && has(self.tag)',
    message: 'image.repository and image.tag are both required, also with a digest',
  }).describe('The image of the connector. It needs a repository and a tag.'),
  service: service.describe('The port and the Service; {} takes the defaults.'),
  ...standaloneFields,
  metrics: metrics.optional().describe('Prometheus metrics.'),
  lifecycle: z.object(lifecycleFields).optional().describe('How the pods are stopped and evicted.'),
  registration: registration.optional().describe('Announces the connector to a platform, once, when it first runs.'),
});

export const connectorStatus = z.object({
  ...standaloneStatus,
  replicas: int32().optional().describe('The number of pods that exist.'),
  endpoint: z.string().optional().describe('The address of the connector inside the cluster.'),
  currentImage: z.string().optional().describe('The image that the Deployment names.'),
  registration: z
    .object({
      uuid: z.string().optional().describe("The platform's id for the connector."),
      status: z
        .string()
        .optional()
        .describe('What the platform answered: waitingForApproval, connected, failed or offline.'),
      registeredAt: dateTime().optional().describe('When the platform accepted it.'),
    })
    .optional()
    .describe('The result of the registration.'),
});

export type Connector = CustomResource<z.output<typeof connectorSpec>, z.output<typeof connectorStatus>> &
  Reports<StandaloneConditions>;
