import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HORIZONTAL_POD_AUTOSCALER } from '../../../src/core/builtin-types';
import { PACKAGE_ROOT } from '../../../src/definition/package';
import type { ControlPlane } from '../../../src/testing/control-plane';
import { scratch } from '../../support/scratch';
import { unpackRelease } from '../upgrade/release';
import { PulumiProject } from './project';

const metadata = { namespace: 'default', name: 'small' };
const CONFIGURATION = { apiVersion: 'v1', kind: 'ConfigMap', metadata };

function stackWith(apiVersion: string) {
  const spec = { maxReplicas: 2, scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'small' } };
  const resources = [CONFIGURATION, { apiVersion, kind: 'HorizontalPodAutoscaler', metadata, spec }];
  return `export default ${JSON.stringify({ resources })};`;
}

/** A small stack, since each run costs a pass over every object. Each step goes on from the one before it. */
export function releasedStackSteps(plane: () => ControlPlane) {
  let project: PulumiProject;
  let kubeconfig: string;
  const autoscaler = () => plane().client.get(HORIZONTAL_POD_AUTOSCALER, metadata);

  test('is taken up with nothing replaced or deleted', async () => {
    kubeconfig = join(scratch({ config: readFileSync(plane().kubeconfig) }), 'config');
    project = new PulumiProject(kubeconfig);
    const program = join(project.folder, 'pulumi-program.js');
    writeFileSync(
      program,
      `require(${JSON.stringify(join(PACKAGE_ROOT, 'scripts/typescript.js'))});
      const { deployStack } = require(${JSON.stringify(join(await unpackRelease(), 'src/entry/pulumi.ts'))});
      module.exports = () => deployStack(__dirname);`,
    );
    await project.pulumi('stack', 'init');
    await project.use(stackWith('autoscaling/v1'));
    await project.up();
    const { uid } = (await autoscaler()).metadata;

    cpSync(join(PACKAGE_ROOT, 'pulumi-program.js'), program);
    expect(await project.up()).toEqual({ unchanged: 4 });
    expect((await autoscaler()).metadata.uid).toBe(uid);
  });

  test('keeps an object whose apiVersion changes', async () => {
    const { uid } = (await autoscaler()).metadata;
    await project.use(stackWith('autoscaling/v2'));
    expect(await project.up()).toEqual({ updated: 1, unchanged: project.resources().length - 1 });
    expect((await autoscaler()).metadata.uid).toBe(uid);
  });
}
