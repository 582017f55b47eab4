import { z } from 'zod';
import { settingSchema } from '../../definition/install/check-options';
import type { ChartDefaults, ChartPathOf, ChartValueSpec } from '../../definition/install/declare-option';
import type { INSTALL_OPTIONS } from '../../definition/install/option-table';
import { isSecret, OPTION_ENTRIES } from '../../definition/install/options';
import { NODE_IMAGE, resourcesOf } from '../../definition/install/plan';
import { dnsLabel, objectName, orEmpty } from '../../definition/install/option-schemas';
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

const text = z.string();
const optionalName = orEmpty(objectName);

/** The values that charts have by convention, and that stand for no install option. */
const NAME_OVERRIDES = {
  nameOverride: [orEmpty(dnsLabel), '', "Replaces the chart's name in names and in the selector."],
  fullnameOverride: [
    orEmpty(dnsLabel),
    '',
    "Replaces the Deployment's name, which also starts the other objects' names.",
  ],
} satisfies Record<string, ChartValueSpec>;

/** A value that every chart has, by its usual path. */
export type CommonValue =
  keyof typeof NAME_OVERRIDES | ChartPathOf<(typeof INSTALL_OPTIONS)[keyof typeof INSTALL_OPTIONS]>;

function commonValues(): [string, ChartValueSpec][] {
  return OPTION_ENTRIES.flatMap(([key, { chart }]) =>
    Object.entries({ ...chart, ...(key === 'namespace' && NAME_OVERRIDES) }),
  );
}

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

function settingValues({ chart }: Operator, key: string, setting: Setting): [string, ChartValueSpec][] {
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
export function chartValues(operator: Operator, image = ''): ChartValue[] {
  const defaults: ChartDefaults = {
    image: parseReference(image),
    nodeImage: NODE_IMAGE,
    resources: resourcesOf(operator),
  };
  const rows: [string, ChartValueSpec][] = [
    ...commonValues().map(([path, row]): [string, ChartValueSpec] => [pathOf(operator, path as CommonValue), row]),
    ...Object.entries(operator.settings).flatMap(([key, setting]) => settingValues(operator, key, setting)),
  ];
  return rows.map(([path, [schema, byDefault, description]]) => ({
    path,
    schema,
    default:
      operator.chart?.defaults?.[path] ??
      (typeof byDefault === 'function' ? (byDefault(defaults) as unknown) : byDefault),
    description,
  }));
}
