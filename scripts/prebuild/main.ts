// Bundles the commands that must start quickly, and keeps the bytecode of one run. It follows tsc.
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { Command } from 'commander';
import { build, type Plugin } from 'esbuild';
import { loadPrebuilt, PREBUILT_BUNDLE, PREBUILT_BYTECODE, PREBUILT_COMMANDS } from '../../lib/cli/prebuilt';
import { precomputedModule } from './precomputed';

/** A project's own operators run against lib/, and the errors that they throw must be of the same classes. */
const SHARED_WITH_LIB = ['core/errors', 'environment/load-typescript'];

const substitutes: Plugin = {
  name: 'substitutes',
  setup({ onLoad, onResolve }) {
    onLoad({ filter: /definition.precomputed\.ts$/ }, () => ({ contents: precomputedModule() }));
    onResolve({ filter: /^\..*\/(errors|load-typescript)$/ }, ({ path, resolveDir }) => {
      const shared = SHARED_WITH_LIB.find((each) => resolve('src', each) === resolve(resolveDir, path));
      return shared ? { path: `../${shared}`, external: true } : undefined;
    });
  },
};

async function writeBundle(): Promise<void> {
  const folder = dirname(PREBUILT_BUNDLE);
  // V8 would take old bytecode for any source of the same length.
  for (const file of readdirSync(folder)) if (file.startsWith(basename(PREBUILT_BUNDLE))) rmSync(join(folder, file));

  const contents = PREBUILT_COMMANDS.map((name) => `export * as ${name} from './${name}';`).join('\n');
  await build({
    stdin: { contents, resolveDir: 'src/cli/commands' },
    outfile: PREBUILT_BUNDLE,
    bundle: true,
    platform: 'node',
    target: 'node20',
    minifyWhitespace: true,
    lineLimit: 200,
    // As the modules are. esbuild leaves it out.
    banner: { js: "'use strict';" },
    // ES modules can be pruned of what is never used.
    conditions: ['import'],
    external: ['commander', 'yaml'],
    plugins: [substitutes],
  });
}

/** A function gets its bytecode when it first runs, so a render comes first. */
function writeBytecode(): void {
  const { commands, script } = loadPrebuilt();
  const render = new Command();
  commands.render!.define(render);
  process.stdout.write = () => true;
  // Away from any operators/ folder of this checkout, which would hide Keelson's own.
  process.chdir('examples');
  render.parse(['platform-production.yaml'], { from: 'user' });
  writeFileSync(PREBUILT_BYTECODE, script.createCachedData());
}

void writeBundle().then(writeBytecode);
