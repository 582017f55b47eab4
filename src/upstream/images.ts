import type { Container } from 'kubernetes-types/core/v1';
import { CRD } from '../core/builtin-types';
import { CATALOG_SOURCE } from '../core/foreign-types';
import { isJsonObject, type JsonObject } from '../core/json';
import { type AnyObject, isOfType, type KubeObject } from '../core/objects';
import { UPSTREAM_OPERATORS } from './catalog';
import type { Operand } from './definition';

/** Finds the places where objects name images, for listing and for rewriting alike. */

type Change = (image: string) => string;

const KNOWN_CONTAINERS = UPSTREAM_OPERATORS.flatMap(({ containers, version }) => containers(version));
const IMAGE_VARIABLES = new Set(KNOWN_CONTAINERS.flatMap(({ variables = {} }) => Object.keys(variables)));
const IMAGE_FLAGS = KNOWN_CONTAINERS.flatMap(({ flag }) => (flag ? `${flag.name}=` : []));
const OPERANDS = UPSTREAM_OPERATORS.flatMap(({ operands = [] }) => operands);
const CONTAINER_LISTS = ['initContainers', 'containers'];

export function operandOf(object: KubeObject): Operand | undefined {
  return OPERANDS.find(({ type }) => isOfType(object, type));
}

/** `RELATED_IMAGE_` is the prefix by which operators in general name the images that they run. */
const namesImage = (variable: string): boolean => IMAGE_VARIABLES.has(variable) || /^RELATED_IMAGE_/.test(variable);

export function changeContainer(container: Container, change: Change): Container {
  const { image, env, args } = container;
  const changeArgument = (argument: string): string => {
    const flag = IMAGE_FLAGS.find((each) => String(argument).startsWith(each));
    return flag ? flag + change(argument.slice(flag.length)) : argument;
  };
  return {
    ...container,
    ...(typeof image === 'string' && { image: change(image) }),
    ...(Array.isArray(env) && {
      env: env.map((each) => (each?.value && namesImage(each.name) ? { ...each, value: change(each.value) } : each)),
    }),
    ...(Array.isArray(args) && { args: args.map(changeArgument) }),
  };
}

export function containersOf(pod: JsonObject): Container[] {
  return CONTAINER_LISTS.flatMap((list) => (Array.isArray(pod[list]) ? (pod[list] as Container[]) : []));
}

/** Changes every pod spec, at any depth, so that workloads of unknown kinds are covered too. */
export function changePods<T>(value: T, change: (pod: JsonObject) => JsonObject): T {
  if (Array.isArray(value)) return value.map((item: unknown) => changePods(item, change)) as T;
  if (!isJsonObject(value) || value.kind === CRD.kind) return value;
  const containers = containersOf(value);
  if (containers.length > 0 && containers.every(isJsonObject)) return change(value) as T;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, changePods(item, change)])) as T;
}

export function changePodImages<T>(value: T, change: Change): T {
  return changePods(value, (pod) => {
    const lists = CONTAINER_LISTS.filter((list) => Array.isArray(pod[list])).map((list) => [
      list,
      (pod[list] as Container[]).map((container) => changeContainer(container, change)),
    ]);
    return { ...pod, ...(Object.fromEntries(lists) as JsonObject) };
  });
}

export function changeImages(object: AnyObject, change: Change): AnyObject {
  const changed = changePodImages(object, change);
  const field = isOfType(object, CATALOG_SOURCE) ? 'image' : operandOf(object)?.imageField;
  const { spec } = changed;
  if (!field || !isJsonObject(spec) || typeof spec[field] !== 'string') return changed;
  return { ...changed, spec: { ...spec, [field]: change(spec[field]) } };
}

export function imagesIn(object: KubeObject): string[] {
  const found: string[] = [];
  changeImages(object as AnyObject, (image) => {
    found.push(image);
    return image;
  });
  return found.filter(Boolean);
}
