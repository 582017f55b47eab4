import type { EnvVar } from 'kubernetes-types/core/v1';
import { isSecret, plainValues } from '../../definition/install/options';
import type { InstallPlan } from '../../definition/install/plan';
import type { Setting } from '../../core/operator/settings';
import { CHART_MARK } from '../../definition/chart';
import type { Operator } from '../../definition/operator';
import { expressionsOf } from './helpers';
import { entries, literal, optional, placeholder } from './template';
import { type CommonValue, settingPath, valueAt } from './values';

/** The kubelet would expand $(NAME) in a variable's value. */
export const unexpanded = (expression: string): string => `${expression} | replace "$" "$$"`;

/** The plan of an install by image, with a placeholder for each of the chart's values. */
export function chartPlan(operator: Operator): InstallPlan {
  const { value, helper } = expressionsOf(operator);
  const selector = {
    'app.kubernetes.io/name': placeholder(helper('name')),
    'app.kubernetes.io/instance': placeholder('$.Release.Name'),
  };
  const withMetrics = { itemIn: `if ${value('metrics.enabled')}` };
  const minAvailable = value('podDisruptionBudget.minAvailable');
  return {
    ...plainValues((_, option) => {
      const given = value(option.chartPath as CommonValue);
      return option.default === undefined ? optional(given) : placeholder(given);
    }),
    operator,
    names: {
      namespace: placeholder(helper('namespace')),
      deployment: placeholder(helper('fullname')),
      prefix: placeholder(helper('fullname')),
      serviceAccount: placeholder(`${value('serviceAccount.name')} | default ${helper('fullname')}`),
      metricsService: `${placeholder(`${helper('fullname')} | trunc 55 | trimSuffix "-"`)}-metrics`,
      container: operator.install.container ?? 'manager',
      selector,
    },
    labels: {
      ...selector,
      'app.kubernetes.io/managed-by': placeholder('$.Release.Service'),
      'app.kubernetes.io/version': operator.version.replaceAll('+', '_'),
      [CHART_MARK]: operator.name,
    },
    watchNamespace: placeholder(value('watchNamespace'), { itemIn: `if ${value('watchNamespace')}` }),
    accountAnnotations: entries(value('serviceAccount.annotations')),
    delivery: { by: 'image', image: placeholder(helper('image')) },
    imagePullSecrets: placeholder(`${helper('pullSecrets')} | fromJsonArray`, { fieldIf: value('image.pullSecrets') }),
    resources: placeholder(`${value('resources')} | default dict`),
    securityContext: {
      runAsNonRoot: placeholder(value('securityContext.runAsNonRoot')),
      readOnlyRootFilesystem: placeholder(value('securityContext.readOnlyRootFilesystem')),
    },
    metrics: {
      port: placeholder(value('metrics.service.port'), withMetrics),
      secure: placeholder(value('metrics.secure'), withMetrics),
    },
    monitorLabels: entries(value('metrics.serviceMonitor.labels')),
    ruleLabels: entries(value('metrics.prometheusRule.labels')),
    dashboardLabels: entries(value('metrics.grafanaDashboard.labels')),
    // The default would keep a lone pod, and so block the drain of its node.
    minAvailable: placeholder(
      `ternary 0 ${minAvailable} (and (lt (int ${value('replicaCount')}) 2) (eq (toString ${minAvailable}) "1"))`,
    ),
    settings: Object.entries(operator.settings).map(([key, setting]) =>
      isSecret(setting) ? secretVariable(operator, key, setting) : plainVariable(key, setting),
    ),
    env: [
      {
        name: placeholder('$name', { itemIn: `range $name, $text := ${value('env')}` }),
        value: placeholder(unexpanded('$text')),
      },
    ],
  };
}

/** A setting that is left at its default stays out of the Deployment, where `kubectl set env` is then free to put it. */
function plainVariable(key: string, setting: Setting): EnvVar {
  const given = valueAt(settingPath(key, setting));
  // Helm reads numbers as floats, which would print as 3.6e+06; their JSON does not.
  const text = setting.type === 'string' ? unexpanded(given) : `toJson ${given}`;
  const unset = [setting.default, '', null]
    .filter((each) => each !== undefined)
    .map((each) => literal(JSON.stringify(each)));
  return {
    name: setting.env,
    value: placeholder(text, { itemIn: `if not (has (toJson ${given}) (list ${unset.join(' ')}))` }),
  };
}

function secretVariable({ chart }: Operator, key: string, setting: Setting): EnvVar {
  const path = settingPath(key, setting);
  const secret = chart?.secrets?.[key];
  const name = secret
    ? `or ${valueAt(secret.existingSecret)} (and ${valueAt(path)} ${literal(secret.name)})`
    : valueAt(`${path}.name`);
  const secretKeyRef = {
    name: placeholder(name, { itemIn: `if ${name}` }),
    key: secret?.key ?? placeholder<string>(valueAt(`${path}.key`)),
  };
  return { name: setting.env, valueFrom: { secretKeyRef } };
}
