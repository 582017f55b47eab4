import { z } from 'zod';
import { countOrPercent, OPTION_SCHEMAS as option, settingSchema } from '../../definition/install/check-options';
import { isSecret } from '../../definition/install/options';
import { NODE_IMAGE, resourcesOf } from '../../definition/install/plan';
import { objectName } from '../../definition/install/option-schemas';
import type { Setting } from '../../core/operator/settings';
import type { Operator } from '../../definition/operator';
import { parseReference } from '../../core/image-reference';
import { literal } from './template';

export interface ChartValue {
  /** Dotted, as `--set` takes it. */
  readonly path: string;
  readonly schema: z.ZodType;
  readonly default: unknown;
  readonly description: string;
}

type Row = readonly [schema: z.ZodType, byDefault: unknown, description: string];

const orEmpty = (schema: z.ZodType): z.ZodType => z.union([schema, z.literal('')]);
const flag = z.boolean();
const text = z.string();
const dnsLabel = orEmpty(option.namespace);
const optionalName = orEmpty(objectName);
const pullSecrets = z.array(z.union([text, z.object({ name: text })]));

function commonValues(operator: Operator, image = '') {
  const { repository, tag = '', digest = '' } = parseReference(image);
  return {
    namespace: [dnsLabel, '', "Where the operator runs. Empty means the release's namespace."],
    nameOverride: [dnsLabel, '', "Replaces the chart's name in names and in the selector."],
    fullnameOverride: [dnsLabel, '', "Replaces the Deployment's name, which also starts the other objects' names."],
    watchNamespace: [dnsLabel, '', 'Confines the operator, and its permissions, to one namespace.'],
    replicaCount: [option.replicas, 1, 'How many pods run. One leads, and the others stand by.'],
    'leaderElection.enabled': [flag, true, 'Lets only one pod work at a time.'],
    'image.registry': [
      text,
      '',
      "The first part of the image's name; it replaces the default image's host. Slashes join the parts.",
    ],
    'image.repository': [text, repository, 'The second part. With no image, the reconciler is embedded in ConfigMaps.'],
    'image.name': [text, '', 'The third part.'],
    'image.tag': [text, tag, "Empty means the chart's appVersion."],
    'image.digest': [orEmpty(text.regex(/^sha256:[0-9a-f]{64}$/)), digest, 'Pins the image, whatever its tag.'],
    'image.pullPolicy': [option.imagePullPolicy, 'IfNotPresent', 'When the node pulls the image.'],
    'image.pullSecrets': [pullSecrets, [], 'Secrets to pull with, each a name or `{name: NAME}`.'],
    'bundle.nodeImage': [option.nodeImage, NODE_IMAGE, 'Runs the reconciler when no image is set.'],
    'bundle.url': [orEmpty(text.regex(/^https?:\/\//)), '', 'Each pod downloads the reconciler from here.'],
    'bundle.sha256': [orEmpty(option.bundle.shape.sha256), '', 'What that download must hash to.'],
    openshift: [flag, false, 'Leaves the user id to the cluster, also on the Node image.'],
    'crd.install': [flag, true, 'Installs and upgrades the CRDs. Helm never deletes them.'],
    'crd.skipForeign': [flag, false, 'Leaves CRDs that this release does not own as they are, where Helm would stop.'],
    'rbac.create': [flag, true, 'Creates the roles and their bindings.'],
    'serviceAccount.create': [flag, true, 'Creates the service account.'],
    'serviceAccount.name': [optionalName, '', "Empty means the Deployment's name."],
    'serviceAccount.annotations': [option.labels, {}, 'Annotations of the service account.'],
    resources: [option.resources, resourcesOf(operator), "The containers' requests and limits."],
    'securityContext.runAsNonRoot': [flag, true, 'The `restricted` Pod Security level demands this.'],
    'securityContext.readOnlyRootFilesystem': [flag, true, 'The operator writes only to /tmp.'],
    'probe.port': [option.probePort, 8081, 'Serves /healthz and /readyz.'],
    'metrics.enabled': [flag, false, 'Serves /metrics, behind a Service.'],
    'metrics.secure': [
      flag,
      true,
      'Over HTTPS, to callers who may `get` the URL /metrics. False is plain HTTP for all.',
    ],
    'metrics.service.port': [option.probePort, 8080, 'The port of both the pod and the Service.'],
    'metrics.serviceMonitor.enabled': [flag, false, 'With metrics on, adds a ServiceMonitor.'],
    'metrics.serviceMonitor.labels': [option.labels, {}, 'Labels by which Prometheus finds it.'],
    'metrics.serviceMonitor.tokenSecret': [
      optionalName,
      '',
      'A Secret whose key `token` Prometheus presents in place of its own.',
    ],
    'metrics.prometheusRule.enabled': [flag, false, 'With metrics on, adds a PrometheusRule with alerts.'],
    'metrics.prometheusRule.labels': [option.labels, {}, 'Labels by which Prometheus finds it.'],
    'metrics.grafanaDashboard.enabled': [flag, false, 'With metrics on, adds a ConfigMap with a Grafana dashboard.'],
    'metrics.grafanaDashboard.labels': [option.labels, {}, 'Its labels beside `grafana_dashboard: "1"`.'],
    'podDisruptionBudget.enabled': [flag, false, 'Adds a PodDisruptionBudget. By default it lets a lone pod go.'],
    'podDisruptionBudget.minAvailable': [countOrPercent, 1, 'A count or a percentage of the pods.'],
    podAnnotations: [option.podAnnotations, {}, 'Annotations of the pods.'],
    env: [option.env, {}, 'Further variables, by name, such as HTTPS_PROXY.'],
    nodeSelector: [option.nodeSelector, {}, 'As in a pod.'],
    tolerations: [option.tolerations, [], 'As in a pod.'],
    affinity: [option.affinity, {}, 'As in a pod.'],
    topologySpreadConstraints: [option.topologySpreadConstraints, [], 'As in a pod.'],
    priorityClassName: [optionalName, '', 'As in a pod.'],
  } satisfies Record<string, Row>;
}

/** A value that every chart has, by its usual path. */
export type CommonValue = keyof ReturnType<typeof commonValues>;

export function pathOf({ chart }: Operator, value: CommonValue): string {
  return chart?.renamed?.[value] ?? value;
}

export function settingPath(key: string, setting: Setting): string {
  return setting.chartValue ?? `settings.${key}`;
}

/** The template expression that reads a path. */
export function valueAt(path: string): string {
  return /^[a-z][\w.]*$/i.test(path)
    ? `$.Values.${path}`
    : `(index $.Values ${path.split('.').map(literal).join(' ')})`;
}

function settingValues({ chart }: Operator, key: string, setting: Setting): [string, Row][] {
  const path = settingPath(key, setting);
  const { description } = setting;
  if (!isSecret(setting)) {
    const schema = settingSchema(setting);
    return [[path, [setting.default === undefined ? orEmpty(schema) : schema, setting.default ?? '', description]]];
  }
  const secret = chart?.secrets?.[key];
  if (!secret) {
    return [
      [`${path}.name`, [optionalName, '', `${description} This names the Secret that holds it.`]],
      [`${path}.key`, [text.min(1), key, 'Its key in that Secret.']],
    ];
  }
  return [
    [path, [text, '', `${description} It is stored in the Secret ${secret.name}, and in the release.`]],
    [
      secret.existingSecret,
      [optionalName, '', `A Secret of your own that holds it instead, under the key ${secret.key}.`],
    ],
  ];
}

/** All of a chart's values. `image` becomes the default image. */
export function chartValues(operator: Operator, image?: string): ChartValue[] {
  const rows: [string, Row][] = [
    ...Object.entries(commonValues(operator, image)).map(([path, row]): [string, Row] => [
      pathOf(operator, path as CommonValue),
      row,
    ]),
    ...Object.entries(operator.settings).flatMap(([key, setting]) => settingValues(operator, key, setting)),
  ];
  return rows.map(([path, [schema, byDefault, description]]) => ({
    path,
    schema,
    default: operator.chart?.defaults?.[path] ?? byDefault,
    description,
  }));
}
