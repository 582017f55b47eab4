import type { JSONSchemaProps } from 'kubernetes-types/apiextensions/v1';

/** Large embedded types, each known by fields that only it has together. They are referred to, not repeated. */
const EMBEDDED: Record<string, string[]> = {
  'core.PodSpec': ['containers', 'initContainers', 'dnsPolicy'],
  'core.Container': ['image', 'livenessProbe', 'terminationMessagePath'],
  'core.Affinity': ['nodeAffinity', 'podAffinity', 'podAntiAffinity'],
  'core.Volume': ['name', 'emptyDir', 'projected'],
  'core.EnvVar': ['name', 'value', 'valueFrom'],
  'core.Toleration': ['effect', 'key', 'tolerationSeconds'],
  'core.TopologySpreadConstraint': ['maxSkew', 'topologyKey'],
  'core.ResourceRequirements': ['limits', 'requests'],
  'core.SecurityContext': ['capabilities', 'readOnlyRootFilesystem'],
  'core.PodSecurityContext': ['fsGroup', 'sysctls'],
  'meta.LabelSelector': ['matchExpressions', 'matchLabels'],
  // A Keycloak realm, which passes through as JSON.
  'Record<string, unknown>': ['realm', 'clients', 'users'],
};

/** The TypeScript type of the values that a CRD's schema allows. Descriptions are left behind. */
export function wireType(schema: JSONSchemaProps, indent = ''): string {
  if ('x-kubernetes-int-or-string' in schema && schema['x-kubernetes-int-or-string']) return 'number | string';
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(' | ');
  switch (schema.type) {
    case 'string':
    case 'boolean':
      return schema.type;
    case 'integer':
    case 'number':
      return 'number';
    case 'array':
      return `Array<${wireType(schema.items as JSONSchemaProps, indent)}>`;
    case 'object':
      return objectType(schema, indent);
    default:
      return 'unknown';
  }
}

function objectType({ properties, additionalProperties, required }: JSONSchemaProps, indent: string): string {
  if (!properties) {
    const value = typeof additionalProperties === 'object' ? wireType(additionalProperties, indent) : 'unknown';
    return `Record<string, ${value}>`;
  }
  const embedded = Object.entries(EMBEDDED).find(([, fields]) => fields.every((field) => field in properties));
  if (embedded) return embedded[0];

  const fields = Object.entries(properties).map(([name, field]) => {
    const key = /^[a-z]\w*$/i.test(name) ? name : JSON.stringify(name);
    const optional = !required?.includes(name) || field.default !== undefined;
    return `${indent}  ${key}${optional ? '?' : ''}: ${wireType(field, `${indent}  `)};\n`;
  });
  return `{\n${fields.join('')}${indent}}`;
}
