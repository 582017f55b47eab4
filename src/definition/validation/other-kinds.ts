import { CONFIG_MAP, SECRET } from '../../core/builtin-types';
import { isOfType, type KubeObject } from '../../core/objects';
import type { FieldProblem } from '../kind';
import type { OpenApiSchema } from '../openapi';
import { labelAndAnnotationProblems } from './metadata';
import { structuralProblems } from './structure';
import { fieldsOf } from './walk';

const textMap: OpenApiSchema = { type: 'object', nullable: true, additionalProperties: { type: 'string' } };
const metadata: OpenApiSchema = { properties: { labels: textMap, annotations: textMap } };

/** Checks an object for which Keelson has no schema. Most findings are strings that lack their quotes. */
export function otherKindProblems(object: KubeObject): FieldProblem[] {
  // Resources name these two, so rendering reads their content.
  const hasContent = isOfType(object, CONFIG_MAP) || isOfType(object, SECRET);
  const content = hasContent ? { data: textMap, binaryData: textMap, stringData: textMap } : undefined;
  const fields = fieldsOf({ properties: { metadata, ...content } }, object, []);
  return [
    ...fields.filter(({ value }) => value !== undefined).flatMap(structuralProblems),
    ...labelAndAnnotationProblems(object),
  ];
}
