import { z } from 'zod';
import type { CustomResource } from '../../../core/objects';
import { commonStatus } from '../../../definition/core-schemas';
import { asSet, int32, withRules } from '../../../definition/schema';
import type { Reports } from '../../../core/conditions';
import { duration, namespaceName, objectName } from '../shared/schema';
import type { AddonConditions } from '../conditions';
import { CUSTOM_RESOURCE, DATA_KINDS } from './data-kinds';

const source = withRules(
  z.object({
    configMap: z
      .object({
        name: objectName().describe("A ConfigMap in the operator's namespace."),
        key: z.string().min(1).optional().describe('The key to read; every key, in order, when omitted.'),
      })
      .optional()
      .describe('Takes the manifests from a ConfigMap, and follows its changes.'),
    url: z
      .string()
      .max(2048)
      .regex(/^https?:\/\/\S+$/)
      .optional()
      .describe('Downloads the manifests.'),
    sha256: z
      .string()
      .regex(/^[0-9a-f]{64}$/)
      .optional()
      .describe('The digest that the download must have.'),
  }),
  { rule: 'has(self.configMap) != has(self.url)', message: 'give either configMap or url' },
  { rule: 'has(self.url) == has(self.sha256)', message: 'give sha256 with url, and only then' },
);

const ignoredField = z.object({
  kind: z.string().min(1).describe('The kind of the objects.'),
  name: z.string().min(1).optional().describe('One object; all of the kind when omitted.'),
  path: z.array(z.string()).min(1).describe('The keys that lead to the field, such as [spec, replicas].'),
});

export const addonSpec = z.object({
  source: source.describe('Where the manifests come from: YAML or JSON.'),
  serviceAccountName: objectName().describe(
    "An account of the operator's namespace. Every request for the add-on is made as it.",
  ),
  targetNamespace: namespaceName().default('default').describe('For namespaced objects that name no namespace.'),
  dependsOn: asSet(z.array(objectName()).max(50)).optional().describe('Add-ons that must be Ready first.'),
  adopt: z.boolean().default(false).describe('Takes over objects that already exist, unless another add-on has them.'),
  interval: duration().default('1m').describe('How often health and drift are checked.'),
  drift: z
    .object({
      mode: z.enum(['warn', 'repair']).default('warn').describe('warn names changed fields; repair restores them.'),
      ignore: z.array(ignoredField).optional().describe('Fields that are set on creation, and then left to others.'),
    })
    .prefault({})
    .describe('What happens when someone else changes an object.'),
  prune: z
    .object({
      enabled: z.boolean().default(true).describe('Deletes what leaves the source, and everything with the add-on.'),
      dataKinds: asSet(z.array(z.enum([...DATA_KINDS, CUSTOM_RESOURCE])))
        .optional()
        .describe(
          'The kinds that may be deleted too, although data goes with them. CustomResource stands for all custom resources.',
        ),
    })
    .prefault({})
    .describe('What may be deleted.'),
});

const reference = {
  kind: z.string().describe('The kind of the object.'),
  namespace: z.string().optional().describe('Its namespace.'),
  name: z.string().describe('Its name.'),
};

const entry = z.object({
  apiVersion: z.string().describe('The API version that it was applied at.'),
  ...reference,
  ownership: z.string().optional().describe('A digest of the names of the fields that were applied.'),
  origin: z.enum(['created', 'adopted']).optional().describe('Whether the add-on made it, or found it there.'),
  retained: z.boolean().optional().describe('It has left the source, and was not deleted.'),
});

const drifted = z.object({
  ...reference,
  fields: z.array(z.string()).describe('The fields that differ; none where the object is missing.'),
});

export const addonStatus = z.object({
  ...commonStatus,
  appliedRevision: z.string().optional().describe('A digest of the manifests that were last applied whole.'),
  objectCount: int32().optional().describe('How many objects those hold.'),
  inventory: z.array(entry).optional().describe('What was applied, in order. Nothing else is ever deleted.'),
  drift: z.array(drifted).optional().describe('In warn mode, the first objects that differ from the manifests.'),
});

export type InventoryEntry = z.output<typeof entry>;
export type Drift = z.output<typeof drifted>;
export type NebuaAddon = CustomResource<z.output<typeof addonSpec>, z.output<typeof addonStatus>> &
  Reports<AddonConditions>;
