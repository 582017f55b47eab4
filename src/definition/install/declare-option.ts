import type { ResourceRequirements } from 'kubernetes-types/core/v1';
import type { z } from 'zod';
import type { parseReference } from '../../core/image-reference';
import { orEmpty } from './option-schemas';

/** The command-line flag that sets an option. */
export interface OptionFlag {
  /** In commander's notation, such as `--replicas <count>`. */
  readonly usage: string;
  readonly description: string;
  readonly repeatable?: boolean;
  /** Turns what the flag was given into the option's value, which is checked afterwards. */
  readonly toValue?: (given: unknown) => unknown;
}

/** The defaults that differ from one chart to the next. */
export interface ChartDefaults {
  readonly image: ReturnType<typeof parseReference>;
  readonly nodeImage: string;
  readonly resources: ResourceRequirements;
}

export type ChartValueSpec = readonly [
  schema: z.ZodType,
  byDefault: string | number | boolean | object | ((defaults: ChartDefaults) => unknown),
  description: string,
];

/** An install option. Its TypeScript type is that of its schema. */
export interface InstallOption<T = unknown, Path extends string = string> {
  readonly schema: z.ZodType<T>;
  readonly flag?: OptionFlag;
  /** The Helm values that stand for it, by dotted path. */
  readonly chart?: Readonly<Record<Path, ChartValueSpec>>;
}

/** An option that is copied unchanged into the install plan, from the options or from one Helm value. */
export interface PlainOption<T = unknown, Path extends string = string, Default = unknown> extends InstallOption<
  T,
  Path
> {
  readonly default: Default;
  readonly chartPath: Path;
}

/** The object that gives a table of options their values. Each field keeps its option's doc comment. */
export type OptionValues<Table extends Record<string, InstallOption>> = {
  readonly [Key in keyof Table]?: z.output<Table[Key]['schema']>;
};

/** The plain options of a table, with their defaults filled in. */
export type PlainValues<Table> = {
  readonly [Key in keyof Table as Table[Key] extends PlainOption ? Key : never]: Table[Key] extends PlainOption
    ? z.output<Table[Key]['schema']> | Extract<Table[Key]['default'], undefined>
    : never;
};

export type ChartPathOf<Option> = Option extends InstallOption<unknown, infer Path> ? Path : never;

/** An option that the plans have to interpret: see `planInstall` and the Helm channel's `chartPlan`. */
export function option<T, Path extends string = never>(declaration: InstallOption<T, Path>): InstallOption<T, Path> {
  return declaration;
}

interface PlainSpec<T, Path> {
  readonly schema: z.ZodType<T>;
  readonly flag?: OptionFlag;
  readonly chart: { readonly path: Path; readonly description: string };
}

/** A plain option that has a default. */
export function plainOption<T extends string | number | boolean, Path extends string>(
  spec: PlainSpec<T, Path> & { readonly default: NoInfer<T> },
): PlainOption<T, Path, T> {
  return { ...withChartValue(spec, spec.schema, spec.default), default: spec.default };
}

/** A plain option that is left out unless it is given. In the chart, its `empty` value stands for "not given". */
export function optionalField<T extends string | object, Path extends string>(
  spec: PlainSpec<T, Path> & { readonly empty: '' | object },
): PlainOption<T, Path, undefined> {
  const { schema, empty } = spec;
  return { ...withChartValue(spec, empty === '' ? orEmpty(schema) : schema, empty), default: undefined };
}

function withChartValue<T, Path extends string>(
  { schema, flag, chart: { path, description } }: PlainSpec<T, Path>,
  chartSchema: z.ZodType,
  chartDefault: ChartValueSpec[1],
): Omit<PlainOption<T, Path>, 'default'> {
  const value: ChartValueSpec = [chartSchema, chartDefault, description];
  return { schema, flag, chartPath: path, chart: { [path]: value } as Record<Path, ChartValueSpec> };
}

/** Gives a schema a named or narrower type than zod infers, such as one of Kubernetes' own. */
export function typed<T>(schema: z.ZodType): z.ZodType<T> {
  return schema as z.ZodType<T>;
}
