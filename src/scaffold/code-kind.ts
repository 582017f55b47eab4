import { OPERATORS_FOLDER } from '../environment/project-operators';
import type { ResourceType } from '../core/objects';
import { checked, sampleFile } from './api';
import type { Changes } from './changes';
import { fillTemplate } from './template';

/** A kind with a controller in TypeScript, a sample and a cluster test. */
export function codeKind(operator: string, type: ResourceType, shortNames: readonly string[]): Changes {
  const { apiVersion, kind, plural } = type;
  const singular = kind.toLowerCase();
  const quoted = shortNames.map((name) => `'${checked('short name', name)}'`).join(', ');
  const listed = (file: string): string => `export { default as ${kind} } from './${singular}/${file}';\n`;
  return {
    create: {
      ...fillTemplate('kind', { operator, apiVersion, kind, plural, singular, shortNames: quoted }),
      ...sampleFile(operator, type, { message: 'Hello' }),
    },
    append: {
      [`${OPERATORS_FOLDER}/${operator}/kinds.ts`]: listed('kind'),
      [`${OPERATORS_FOLDER}/${operator}/controllers.ts`]: listed('controller'),
    },
  };
}
