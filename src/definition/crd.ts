import type { CustomResourceDefinition, JSONSchemaProps } from 'kubernetes-types/apiextensions/v1';
import type { Wire } from '../core/objects';
import { withoutSubstitution } from './substitution';
import type { Column, Kind } from './kind';
import { type OpenApiSchema, toOpenApi } from './openapi';

const AGE: Column = { name: 'Age', type: 'date', jsonPath: '.metadata.creationTimestamp' };
const schemas = new WeakMap<Kind, OpenApiSchema>();

/** The schema of a whole resource: what the CRD holds, and what offline validation checks against. */
export function resourceSchema(kind: Kind): OpenApiSchema {
  let schema = schemas.get(kind);
  if (!schema) {
    const name = kind.type.kind;
    schema = {
      type: 'object',
      description: kind.description,
      properties: {
        apiVersion: { type: 'string', description: `Always ${kind.type.apiVersion}.` },
        kind: { type: 'string', description: `Always ${name}.` },
        metadata: { type: 'object' },
        spec: { description: `The ${name} as it should be.`, ...toOpenApi(kind.spec, [name, 'spec']) },
        status: { description: `The ${name} as the operator found it.`, ...toOpenApi(kind.status, [name, 'status']) },
      },
    };
    schemas.set(kind, schema);
  }
  return schema;
}

export function toCrd(kind: Kind): Wire<CustomResourceDefinition> {
  const { group, version, plural, namespaced, kind: name } = kind.type;
  return withoutSubstitution<Wire<CustomResourceDefinition>>({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope: namespaced ? 'Namespaced' : 'Cluster',
      names: {
        kind: name,
        listKind: `${name}List`,
        plural,
        singular: name.toLowerCase(),
        ...(kind.shortNames?.length ? { shortNames: [...kind.shortNames] } : {}),
        ...(kind.categories?.length ? { categories: [...kind.categories] } : {}),
      },
      versions: [
        {
          name: version,
          served: true,
          storage: true,
          subresources: { status: {} },
          additionalPrinterColumns: [...(kind.columns ?? []), AGE].map(({ wide, type = 'string', ...column }) => ({
            ...column,
            type,
            ...(wide ? { priority: 1 } : {}),
          })),
          schema: { openAPIV3Schema: structuredClone(resourceSchema(kind)) as JSONSchemaProps },
        },
      ],
    },
  });
}
