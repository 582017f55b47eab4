import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../../../src/definition/package';
import { run } from '../../../src/testing/process';
import { upstreamPath } from '../../support/needs';
import { scratch } from '../../support/scratch';

export const UP = ['up', '--yes', '--skip-preview'];

/** The counts in the summary of a run: `{ updated: 1, unchanged: 9 }`. */
export function changesIn(output: string) {
  const [summary] = output.split('\nResources:\n')[1]!.split('\nDuration:');
  const counts = [...summary!.matchAll(/(\d+) (?!errored)([a-z]+ed)\b/g)];
  return Object.fromEntries(counts.map(([, count, what]) => [what, Number(count)]));
}

/** A copy of this repository's Pulumi project, with the stack `dev` on a file backend. It looks nothing up outside. */
export class PulumiProject {
  readonly folder = scratch({ 'package.json': '{"name": "site"}' });
  private readonly state = scratch();
  private readonly home = scratch();

  constructor(private readonly kubeconfig: string) {
    for (const path of ['Pulumi.yaml', 'Pulumi.dev.yaml', 'pulumi-program.js', 'stacks']) {
      cpSync(join(PACKAGE_ROOT, path), join(this.folder, path), { recursive: true });
    }
    mkdirSync(join(this.folder, 'node_modules'));
    symlinkSync(PACKAGE_ROOT, join(this.folder, 'node_modules/keelson'));
    symlinkSync(join(PACKAGE_ROOT, 'node_modules/@pulumi'), join(this.folder, 'node_modules/@pulumi'));
  }

  async attempt(...args: string[]) {
    const env = {
      KUBECONFIG: this.kubeconfig,
      KEELSON_MIRROR: upstreamPath(),
      PULUMI_HOME: this.home,
      PULUMI_BACKEND_URL: `file://${this.state}`,
      PULUMI_CONFIG_PASSPHRASE: 'test',
      PULUMI_SKIP_UPDATE_CHECK: 'true',
      PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION: 'true',
      PULUMI_DISABLE_REGISTRY_RESOLVE: 'true',
      // Saving megabytes of CRDs after every step would take most of the time.
      PULUMI_SKIP_CHECKPOINTS: 'true',
    };
    const flags = ['--non-interactive', '--color=never', '--stack=dev'];
    const { code, stdout, stderr } = await run('pulumi', [...args, ...flags], { cwd: this.folder, env });
    return { code, stdout, output: stdout + stderr };
  }

  async pulumi(...args: string[]) {
    const { code, stdout, output } = await this.attempt(...args);
    if (code !== 0) throw new Error(`pulumi ${args.join(' ')} failed:\n${output.slice(-6000)}`);
    return stdout;
  }

  async up() {
    return changesIn(await this.pulumi(...UP));
  }

  /** From now on the stack deploys dev with these changes to its Platform's spec and to the environment. */
  async change(spec: object, environment: object = {}) {
    const source = `
      import dev from './dev';
      const resources = dev.resources.map((one) => ({ ...one, spec: { ...one.spec, ...${JSON.stringify(spec)} } }));
      export default { ...dev, resources, ...${JSON.stringify(environment)} };`;
    await this.use(source);
  }

  /** From now on the stack deploys this source, which may import `./dev`. */
  async use(source: string) {
    const file = join(this.folder, 'stacks/changed.ts');
    if (!existsSync(file)) await this.pulumi('config', 'set', 'environment', 'changed');
    writeFileSync(file, source);
  }

  resources(): any[] {
    const file = join(this.state, '.pulumi/stacks/keelson/dev.json');
    return JSON.parse(readFileSync(file, 'utf8')).checkpoint.latest.resources ?? [];
  }

  /** Whether the text is anywhere in the backend, history and backups included. */
  stores(text: string) {
    const files = readdirSync(this.state, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    return files.some(({ parentPath, name }) => readFileSync(join(parentPath, name)).includes(text));
  }
}
