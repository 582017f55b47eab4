import type { PolicyRule } from 'kubernetes-types/rbac/v1';
import type { CallAccess, Verb } from '../../core/operator/access';
import * as builtinTypes from '../../core/builtin-types';
import * as foreignTypes from '../../core/foreign-types';
import { isJsonObject, type JsonObject, mergePatch } from '../../core/json';
import { pluralOf } from '../../core/names';
import { type AnyObject, groupOf, isOfType, type ResourceType, resourceType } from '../../core/objects';
import type { ChartFolder } from './chart-folder';
import { HelmError } from './helm';
import type { KindPlan } from './plan';
import type { Watch } from './watches';

const KNOWN_TYPES: readonly ResourceType[] = [...Object.values(builtinTypes), ...Object.values(foreignTypes)];
/** Cluster-scoped kinds that the tables of known types leave out. */
const CLUSTER_SCOPED =
  /^Cluster|Class$|WebhookConfiguration$|^(APIService|CSIDriver|PersistentVolume|ValidatingAdmissionPolicy(Binding)?)$/;
const SWITCH = /^(enabled?|create)$/;

/** Finds the rights that a chart needs, by rendering it with its own values and with its features switched on. */
export function survey(
  chart: ChartFolder,
  { resources, exampleValues, clusterScoped }: Watch,
): Pick<KindPlan, 'children' | 'refused' | 'granted'> {
  const objects = everythingRendered(chart, exampleValues);
  const types = new Map([...objects, ...resources].map(typeOf).map((type) => [`${type.group}/${type.kind}`, type]));
  const children = [...types.values()].filter(({ namespaced }) => namespaced || clusterScoped);
  const refused = [...types.values()].filter((type) => !children.includes(type));

  const grantsOf = (role: ResourceType): CallAccess[] =>
    objects
      .filter((object): boolean => isOfType(object, role) && children.some(({ kind }) => kind === role.kind))
      .flatMap(({ rules }) => (rules ?? []) as PolicyRule[])
      .flatMap(({ apiGroups = [], resources = [], verbs }) =>
        apiGroups.flatMap((group) =>
          resources.map((plural) => ({
            type: resourceType(group ? `${group}/v1` : 'v1', plural, plural),
            verbs: verbs as Verb[],
          })),
        ),
      );
  return { children, refused, granted: [builtinTypes.ROLE, builtinTypes.CLUSTER_ROLE].flatMap(grantsOf) };
}

function typeOf({ apiVersion, kind, plural, clusterScoped }: Watch['resources'][number] | AnyObject): ResourceType {
  const known = KNOWN_TYPES.find((type) => type.kind === kind && type.group === groupOf(apiVersion));
  const isCluster = clusterScoped ?? (known ? !known.namespaced : CLUSTER_SCOPED.test(kind));
  return resourceType(
    apiVersion,
    kind,
    (plural as string | undefined) ?? known?.plural ?? pluralOf(kind),
    isCluster ? 'Cluster' : 'Namespaced',
  );
}

function everythingRendered(chart: ChartFolder, example: JsonObject): AnyObject[] {
  // The values that users must supply are unknown here, so the chart's schema is not enforced.
  const render = (values: JsonObject): AnyObject[] =>
    chart.render(mergePatch(example, values) as JsonObject, { name: 'survey' }, '--skip-schema-validation');
  const attempt = (values: JsonObject): AnyObject[] | undefined => {
    try {
      return render(values);
    } catch (error) {
      if (error instanceof HelmError) return undefined;
      throw error;
    }
  };
  const switches = switchesIn(chart.read('values.yaml') ?? {});
  const allOn = switches.reduce((all, one) => mergePatch(all, one) as JsonObject, {});
  // Some features exclude each other, or need further values.
  const optional = attempt(allOn) ?? switches.flatMap((one) => attempt(one) ?? []);
  try {
    return [...render({}), ...optional];
  } catch (error) {
    if (error instanceof HelmError)
      error.message += '\nGive the values that it needs as "exampleValues" in watches.yaml.';
    throw error;
  }
}

/** For each feature that the chart's values leave off, the values that turn it on. */
function switchesIn(values: JsonObject): JsonObject[] {
  return Object.entries(values).flatMap(([key, value]): JsonObject[] => {
    if (isJsonObject(value)) return switchesIn(value).map((inner) => ({ [key]: inner }));
    return value === false && SWITCH.test(key) ? [{ [key]: true }] : [];
  });
}
