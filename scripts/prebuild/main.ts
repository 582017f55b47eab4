// Bundles the commands that must start quickly. It follows tsc.
import { resolve } from 'node:path';
import { build, type Plugin } from 'esbuild';
import { PREBUILT_BUNDLE, PREBUILT_COMMANDS } from '../../lib/cli/prebuilt';

/** A project's own operators run against lib/, and the errors that they throw must be of the same classes. */
const SHARED_WITH_LIB = ['core/errors', 'environment/load-typescript'];

const sharedWithLib: Plugin = {
  name: 'sharedWithLib',
  setup({ onResolve }) {
    onResolve({ filter: /^\..*\/(errors|load-typescript)$/ }, ({ path, resolveDir }) => {
      const shared = SHARED_WITH_LIB.find((each) => resolve('src', each) === resolve(resolveDir, path));
      return shared ? { path: `../${shared}`, external: true } : undefined;
    });
  },
};

async function writeBundle(): Promise<void> {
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
    plugins: [sharedWithLib],
  });
}

void writeBundle();
