import { relative, resolve } from 'node:path';
import { isPromise } from 'node:util/types';
import { ApiObject, App, Chart } from 'cdk8s';
import { messageOf, UserError } from '../../core/errors';
import { mergePatch } from '../../core/json';
import { shortenedLabel } from '../../core/names';
import type { AnyObject } from '../../core/objects';
import { type Operator, packageName } from '../../definition/operator';
import { readObjects } from '../../yaml/files';
import type { OperatorUse, ResourceFile, ResourceSource, UnitOptions } from '../environment';
import { olmObjects } from '../../constructs/olm';
import { installObjects } from '../../constructs/operator/install';
import { toWireJson } from '../../constructs/plain-object';
import { type Stack, STACKS_FOLDER } from '../stacks';
import { TypedResource } from '../../constructs/typed-resource';
import { groupBy } from './group';
import { installInputs } from './inputs';
import { typeOf } from './known-types';
import { replacedUpstream, withSharedGroups } from './olm';
import type { Draft, Entry } from './draft';

interface Context {
  readonly project: string;
  readonly operators: readonly Operator[];
}

/** What `kubectl get -o yaml` leaves in a file, and no apply may send. */
const SERVER_FIELDS = {
  status: null,
  metadata: { creationTimestamp: null, generation: null, managedFields: null, resourceVersion: null, uid: null },
};

function withoutServerFields(object: AnyObject): AnyObject {
  const clean = mergePatch(object, SERVER_FIELDS) as AnyObject;
  delete clean.metadata.annotations?.['kubectl.kubernetes.io/last-applied-configuration'];
  return clean;
}

function inNamespace(object: AnyObject, namespace: string | null | undefined): AnyObject {
  return mergePatch(object, { metadata: { namespace } }) as AnyObject;
}

/** cdk8s and `fromFile` give a namespace to every object, also to those that cannot have one. */
function scoped(object: AnyObject, { operators }: Context): AnyObject {
  return typeOf(object, operators)?.namespaced === false ? inNamespace(object, null) : object;
}

function fileEntries({ file, namespace }: ResourceFile, context: Context): Entry[] {
  const path = relative('.', resolve(context.project, STACKS_FOLDER, file));
  const parsed = readObjects(path);
  // A file that was emptied by mistake would otherwise cause all of its objects to be pruned.
  if (parsed.length === 0) throw new UserError(`${path}: holds no objects; remove its fromFile() if that is meant`);
  return parsed.map(({ object, origin }) => {
    const placed = inNamespace(withoutServerFields(object), object.metadata.namespace || namespace);
    return { object: scoped(placed, context), origin };
  });
}

function sourceEntries(sources: readonly ResourceSource[], context: Context): Entry[] {
  return sources.flatMap((source) =>
    // The trip through JSON drops the fields that are undefined, as every executor would.
    'kind' in source
      ? [{ object: scoped(JSON.parse(toWireJson(source)) as AnyObject, context) }]
      : fileEntries(source, context),
  );
}

function chartEntries({ name, chart: given }: UnitOptions, context: Context): Entry[] {
  try {
    const chart = Chart.isChart(given) ? given : new Chart(new App(), name);
    if (typeof given === 'function' && isPromise(given(chart))) {
      throw new UserError('its chart function must not be async');
    }
    const constructs = chart.node.findAll();
    // Typed resources are checked later, together with all the others.
    const problems = constructs.flatMap((child) => (child instanceof TypedResource ? [] : child.node.validate()));
    if (problems.length > 0) throw new UserError(problems.join('\n'));
    return constructs
      .filter((child) => child instanceof ApiObject)
      .map((child) => ({
        object: scoped(child.toJson() as AnyObject, context),
        anyKind: !(child instanceof TypedResource),
      }));
  } catch (error) {
    throw new UserError(`unit ${name}: ${messageOf(error)}`, { cause: error });
  }
}

function userUnit(unit: UnitOptions, context: Context): Draft {
  const sources = [...(unit.resources ?? []), ...(unit.olm ? olmObjects(unit.olm) : [])];
  const listed = sourceEntries(sources, context).map((entry) => ({ ...entry, anyKind: true }));
  const { name, dependsOn, before } = unit;
  return { name, dependsOn, before, entries: [...listed, ...chartEntries(unit, context)] };
}

function operatorUnits({ operator, install }: OperatorUse, openshift?: boolean): Draft[] {
  if (!install) return [];
  const entries = installObjects(operator, { openshift, ...install }).map((object) => ({ object, anyKind: true }));
  return [{ name: packageName(operator), entries, inputs: installInputs(operator, install) }];
}

function resourceUnits(entries: readonly Entry[]): Draft[] {
  const units = groupBy(entries, ({ object: { metadata } }) =>
    metadata.namespace ? shortenedLabel(`resources-${metadata.namespace}`) : 'resources',
  );
  return [...units].map(([name, members]) => ({ name, entries: members }));
}

/** The operators, the user's own units and the resources, as the stack gives them. */
export function collectUnits({ project, environment }: Stack, operators: readonly Operator[]): Draft[] {
  const context = { project, operators };
  return [
    ...(environment.operators ?? []).flatMap((use) => operatorUnits(use, environment.openshift)),
    ...withSharedGroups(
      (environment.units ?? []).map((unit) => ({
        ...userUnit(unit, context),
        replaces: replacedUpstream(unit, environment),
      })),
    ),
    ...resourceUnits(sourceEntries(environment.resources ?? [], context)),
  ];
}
