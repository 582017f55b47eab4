import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeWhole } from '../../../src/core/files';
import { PACKAGE_ROOT } from '../../../src/definition/package';
import type { TestCluster } from '../../../src/testing/cluster';
import { devStackWith } from '../real-controllers/dev-stack';
import type { Repository } from './repository';

/** A major upgrade of PostgreSQL that nobody has acknowledged, with the host that the story ends on. */
export const HELD_UPGRADE = devStackWith({
  common: { hostName: 'pki.dev.example.com' },
  database: { managed: { version: '19' } },
});

/** Commits a stack that the story derives from dev, with these GitOps options and further resources. */
export function commitDevStack(repository: Repository, source: string, gitops: object, resources: object[] = []) {
  // They are outside stacks/, so that only one environment is synthesized.
  writeWhole(join(repository.folder, 'base/dev.ts'), readFileSync(join(PACKAGE_ROOT, 'stacks/dev.ts'), 'utf8'));
  writeWhole(join(repository.folder, 'base/edited.ts'), source);
  return repository.commit(`import stack from '../base/edited';
const resources = [...stack.resources, ...${JSON.stringify(resources)}];
export default { ...stack, resources, gitops: ${JSON.stringify(gitops)} };`);
}

/** What a tool has written so far outside its own namespace, as `verb resource name`. */
export function writesOf(cluster: TestCluster, { user }: { user: string }): string[] {
  return cluster
    .writes()
    .filter((write) => write.user === user && write.namespace !== user.split(':')[2])
    .map(({ verb, resource, name }) => `${verb} ${resource} ${name}`);
}
