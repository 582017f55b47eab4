import { z } from 'zod';
import { UserError } from '../../core/errors';
import type { SUBSCRIPTION } from '../../core/foreign-types';
import type { ObjectOf } from '../../core/objects';
import { closed } from '../closed';
import { dnsLabel, objectName, problemsIn } from './option-schemas';

export type SubscriptionConfig = NonNullable<ObjectOf<typeof SUBSCRIPTION>['spec']['config']>;

export interface CatalogRef {
  readonly name: string;
  readonly namespace: string;
}

/** One operator that OLM installs. */
export interface OlmOptions {
  readonly package: string;
  /** Where the operator runs. */
  readonly namespace: string;
  /** A CatalogSource that the cluster has, or the image of one to create beside the operator. */
  readonly catalog: CatalogRef | { readonly image: string };
  /** The package's default channel when omitted. */
  readonly channel?: string;
  /** Short for the `startingCSV` `PACKAGE.vVERSION`. */
  readonly version?: string;
  readonly startingCSV?: string;
  /** `Manual` where a version is pinned, else `Automatic`. */
  readonly approval?: 'Automatic' | 'Manual';
  /** The one namespace that it watches. All when omitted. */
  readonly watchNamespace?: string;
  /** False if the namespace has its OperatorGroup already, as OLM's own namespaces do. */
  readonly operatorGroup?: boolean;
  readonly config?: SubscriptionConfig;
}

/** Where OLM and OpenShift keep an OperatorGroup for all namespaces. */
export const GLOBAL_NAMESPACES: readonly string[] = ['operators', 'openshift-operators'];

const list = z.array(z.looseObject({}));
const map = z.looseObject({});

const config = closed({
  affinity: map,
  annotations: z.record(z.string(), z.string()),
  env: z.array(z.looseObject({ name: z.string(), value: z.string().optional() })),
  envFrom: list,
  nodeSelector: z.record(z.string(), z.string()),
  resources: map,
  selector: map,
  tolerations: list,
  volumeMounts: list,
  volumes: list,
} satisfies Record<keyof SubscriptionConfig, z.ZodType>).partial();

const catalog = closed({
  name: objectName,
  namespace: dnsLabel,
  image: z.string().regex(/^\S+$/, 'must be an image reference'),
})
  .partial()
  .refine(
    ({ name, namespace, image }) => (image ? !name && !namespace : name && namespace),
    'needs either name and namespace, or image',
  );

const fields = closed({
  package: objectName,
  namespace: dnsLabel,
  catalog,
  channel: z.string().min(1).optional(),
  version: z
    .string()
    .regex(/^v?\d+\.\d+\.\d+([-+][\w.+-]+)?$/, 'must be an exact version, such as 1.2.3')
    .optional(),
  startingCSV: objectName.optional(),
  approval: z.enum(['Automatic', 'Manual']).optional(),
  watchNamespace: dnsLabel.optional(),
  operatorGroup: z.boolean().optional(),
  config: config.optional(),
} satisfies Record<keyof OlmOptions, z.ZodType>);

export function hasOwnGroup({ namespace, operatorGroup }: Pick<OlmOptions, 'namespace' | 'operatorGroup'>): boolean {
  return operatorGroup ?? !GLOBAL_NAMESPACES.includes(namespace);
}

export const olmOptions = fields
  .refine(({ version, startingCSV }) => !(version && startingCSV), 'takes version or startingCSV, not both')
  .refine(
    (options) => !options.watchNamespace || hasOwnGroup(options),
    'watchNamespace needs an OperatorGroup of its own, so choose a namespace that has none',
  );

function check(schema: z.ZodType, options: unknown): void {
  const problems = problemsIn(options, schema);
  if (problems.length > 0) throw new UserError(problems.join('\n'));
}

export function checkOlmOptions(options: OlmOptions): void {
  check(olmOptions, options);
}

/** For options that the cluster has yet to complete. */
export function checkPartialOlmOptions(options: Partial<OlmOptions>): void {
  check(fields.partial(), options);
}
