import { z } from 'zod';

export const address = z.string().regex(/^[a-zA-Z0-9._:[\]-]{1,253}$/);
export const hostName = z.string().regex(/^(\*\.)?[a-zA-Z0-9._-]{1,253}$/);
export const word = z.string().regex(/^[a-zA-Z0-9._-]{1,255}$/);
export const headerName = z.string().regex(/^[a-zA-Z0-9-]{1,128}$/);
export const cidr = z
  .string()
  .regex(/^([0-9]{1,3}(\.[0-9]{1,3}){3}|[0-9a-fA-F]{0,4}:[0-9a-fA-F:.]{1,40})\/[0-9]{1,3}$/);
export const release = z.string().regex(/^[0-9]+\.[0-9]+\.[0-9]+$/);

/** CEL for "this field is present", with each object on the way to it. */
export function has(path: string): string {
  const steps = path.split('.');
  return steps.map((_, index) => `has(self.${steps.slice(0, index + 1).join('.')})`).join(' && ');
}

/** CEL for "this string is present and not empty". */
export function isSet(path: string): string {
  return `${has(path)} && self.${path} != ''`;
}

/** CEL for "this field is present and has that value". */
export function is(path: string, value: string | boolean): string {
  return `${has(path)} && self.${path} == ${typeof value === 'string' ? `'${value}'` : value}`;
}

/** CEL for "when the first holds, so must the second". */
export function implies(premise: string, conclusion: string): string {
  return `!(${premise}) || (${conclusion})`;
}
