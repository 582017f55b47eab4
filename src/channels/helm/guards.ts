import type { Operator } from '../../definition/operator';
import { expressionsOf } from './helpers';
import { firstOf, literal } from './template';
import { type ChartValue, type CommonValue, pathOf } from './values';

const refuse = (condition: string, message: string): string =>
  firstOf([condition, `{{- fail ${literal(message)} }}\n`]);

/** Stops on values that would install something broken. Every template starts with it. */
export function valueGuards(operator: Operator, values: readonly ChartValue[]): string {
  const { value, helper, define } = expressionsOf(operator);
  const path = (name: CommonValue): string => pathOf(operator, name);
  const image = helper('repository');
  const needed = values.filter((each) => each.default !== '' && typeof each.default !== 'object');
  const defaultOf = (name: CommonValue): unknown => values.find((each) => each.path === path(name))!.default;
  const isDefault = (name: CommonValue): string => `(eq (toString ${value(name)}) ${literal(String(defaultOf(name)))})`;
  const checks = [
    // --reuse-values replaces this chart's defaults with the older chart's, and so lacks every newer value.
    `{{- range $path := splitList " " ${literal(needed.map((each) => each.path).join(' '))} }}
{{- $found := $.Values }}
{{- range splitList "." $path }}{{ $found = index ($found | default dict) . }}{{ end }}
{{- if kindIs "invalid" $found }}
{{- fail (print $path " has no value. Do not set it to null, and in place of --reuse-values use --reset-then-reuse-values") }}
{{- end }}
{{- end }}\n`,
    ...(operator.chart?.replacedImages ?? []).map((name) =>
      refuse(
        `hasSuffix ${literal(name)} ${image}`,
        `${name} is the image of the chart that this one replaces. Remove the image values, or name an image made by "keelson package --as image"`,
      ),
    ),
    operator.imageFiles
      ? refuse(`not ${image}`, `set ${path('image.repository')} to an image made by "keelson package --as image"`)
      : refuse(
          `and (not ${image}) (or ${value('image.registry')} ${value('image.tag')} ${value('image.digest')})`,
          `an image's registry, tag or digest needs ${path('image.repository')}. Without an image, ${path('bundle.nodeImage')} runs the reconciler`,
        ),
    refuse(
      `and ${value('image.digest')} ${isDefault('image.digest')} ${value('image.tag')} (not ${isDefault('image.tag')})`,
      `${path('image.tag')} has no effect while the default ${path('image.digest')} pins the image. Set that too, if only to ""`,
    ),
    refuse(`and ${image} ${value('bundle.url')}`, `set an image or ${path('bundle.url')}, not both`),
    refuse(
      `ne (empty ${value('bundle.url')}) (empty ${value('bundle.sha256')})`,
      `${path('bundle.url')} and ${path('bundle.sha256')} go together`,
    ),
    refuse(
      `and (gt (int ${value('replicaCount')}) 1) (not ${value('leaderElection.enabled')})`,
      `more than one replica needs ${path('leaderElection.enabled')}=true`,
    ),
    refuse(
      `and ${value('metrics.enabled')} (eq (int ${value('metrics.service.port')}) (int ${value('probe.port')}))`,
      `${path('metrics.service.port')} and ${path('probe.port')} must differ`,
    ),
    refuse(
      `and ${value('metrics.serviceMonitor.tokenSecret')} (not ${value('metrics.secure')})`,
      `${path('metrics.serviceMonitor.tokenSecret')} needs ${path('metrics.secure')}=true`,
    ),
  ];
  return define('checkValues', checks.join(''));
}
