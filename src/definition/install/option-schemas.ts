import { z } from 'zod';
import { type FieldPath, formatPath } from '../../core/json';
import { DNS_LABEL } from '../../core/names';

export const dnsLabel = z
  .string()
  .regex(DNS_LABEL, 'must be one name of at most 63 lower-case letters, digits and dashes');

export const objectName = z
  .string()
  .regex(/^[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?$/, 'must be a name of lower-case letters, digits, dots and dashes');

export const imageReference = z
  .string()
  .regex(/^[\w[][\w.:/@[\]-]*$/, 'must be an image reference, such as registry.example.com/name:1.0');

/** For a Helm value, where the empty string stands for "not given". */
export const orEmpty = (schema: z.ZodType): z.ZodType => z.union([schema, z.literal('')]);

/** Every mistake in the options, each after its field. */
export function problemsIn(options: unknown, schema: z.ZodType): string[] {
  return (schema.safeParse(options).error?.issues ?? []).map(({ path, message }) =>
    path.length > 0 ? `${formatPath(path as FieldPath)}: ${message}` : message,
  );
}
