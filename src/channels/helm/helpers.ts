import { type Operator, packageName } from '../../definition/operator';
import { parseReference, splitReference } from '../../core/image-reference';
import { literal } from './template';
import { type CommonValue, pathOf, valueAt } from './values';

type Helper =
  'name' | 'fullname' | 'namespace' | 'repository' | 'image' | 'pullSecrets' | 'checkValues' | 'skippedCrds';

/** Expressions for the templates of one operator's chart. */
export interface ChartExpressions {
  value(name: CommonValue): string;
  helper(name: Helper): string;
  /** Named templates are shared by all the charts of a release, so each name starts with its chart's. */
  define(name: Helper, body: string): string;
}

export function expressionsOf(operator: Operator): ChartExpressions {
  const qualified = (name: Helper): string => literal(`${packageName(operator)}.${name}`);
  return {
    value: (name) => valueAt(pathOf(operator, name)),
    helper: (name) => `(include ${qualified(name)} $)`,
    define: (name, body) => `{{- define ${qualified(name)} -}}\n${body.trim()}\n{{- end }}\n`,
  };
}

/** A registry replaces the default image's host instead of prefixing it, as users of a mirror expect. */
function repositoryPart(operator: Operator, defaultImage: string): string {
  const { value } = expressionsOf(operator);
  const given = value('image.repository');
  const { repository } = parseReference(defaultImage);
  const { host, path } = splitReference(repository);
  if (repository !== `${host}/${path}`) return given;
  const isMoved = `and (not (empty ${value('image.registry')})) (eq (toString ${given}) ${literal(repository)})`;
  return `(ternary ${literal(path)} ${given} (${isMoved}))`;
}

export function helperTemplates(operator: Operator, defaultImage = ''): string[] {
  const { value, helper, define } = expressionsOf(operator);
  const prefixed = `printf "%s-%s" $.Release.Name ${helper('name')}`;
  const usualName = operator.chart?.alwaysPrefixRelease
    ? prefixed
    : `ternary $.Release.Name (${prefixed}) (contains ${helper('name')} $.Release.Name)`;
  const imageParts = `${value('image.registry')} ${repositoryPart(operator, defaultImage)} ${value('image.name')}`;
  return [
    // This avoids .Chart.Name, because an alias would change it and so change the selector.
    define('name', `{{- ${value('nameOverride')} | default ${literal(packageName(operator))} }}`),
    define('fullname', `{{- ${value('fullnameOverride')} | default (${usualName}) | trunc 63 | trimSuffix "-" }}`),
    define('namespace', `{{- ${value('namespace')} | default $.Release.Namespace }}`),
    define(
      'repository',
      `{{- if or ${value('image.repository')} ${value('image.name')} }}{{ list ${imageParts} | compact | join "/" }}{{ end }}`,
    ),
    define(
      'image',
      `{{- ${helper('repository')} }}
{{- if or ${value('image.tag')} (not ${value('image.digest')}) }}:{{ ${value('image.tag')} | default $.Chart.AppVersion }}{{ end }}
{{- with ${value('image.digest')} }}@{{ . }}{{ end }}`,
    ),
    define(
      'pullSecrets',
      `{{- $references := list }}
{{- range ${value('image.pullSecrets')} }}
{{- $references = append $references (ternary (dict "name" .) . (kindIs "string" .)) }}
{{- end }}
{{- toJson $references }}`,
    ),
  ];
}
