import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

export const OPERATORS_FOLDER = 'operators';

export function definitionFile(name: string): string {
  return `${OPERATORS_FOLDER}/${name}/definition.ts`;
}

/** A project's own operators: each `operators/NAME/` that has a definition. */
export function projectOperatorNames(project: string): string[] {
  const folder = join(project, OPERATORS_FOLDER);
  const names = existsSync(join(folder, '/')) ? readdirSync(folder) : [];
  return names.filter((name) => existsSync(join(project, definitionFile(name))));
}
