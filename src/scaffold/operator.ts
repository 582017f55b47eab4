import { OPERATORS_FOLDER } from '../environment/project-operators';
import { type ApiNames, checked, typeFor } from './api';
import type { Files } from './changes';
import { chartKind, type ChartSource, kindNamedAfter, readChart, watchesFile } from './chart-kind';
import { fillTemplate, toJsonFile } from './template';

/** The API's names are those of a chart operator's first kind. */
export interface NewOperator extends Partial<Omit<ApiNames, 'shortName'>> {
  readonly operator: string;
  readonly domain: string;
  readonly helmChart?: ChartSource;
}

/** Remembers the domain for `keelson create api`. */
export function domainFile(operator: string): string {
  return `${OPERATORS_FOLDER}/${operator}/scaffold.json`;
}

export function operatorFiles({ operator, domain, helmChart, ...names }: NewOperator): Files {
  const record = { [domainFile(checked('operator', operator))]: toJsonFile({ domain: checked('domain', domain) }) };
  if (helmChart === undefined) return { ...record, ...fillTemplate('operator', { operator, domain }) };

  const chart = readChart(helmChart, operator);
  const { group = 'charts', version = 'v1alpha1', kind = kindNamedAfter(chart), plural } = names;
  const { files, watch } = chartKind(operator, typeFor({ group, version, kind, plural }, domain), chart);
  return { ...record, ...fillTemplate('chart-operator', { operator }), [watchesFile(operator)]: watch, ...files };
}
