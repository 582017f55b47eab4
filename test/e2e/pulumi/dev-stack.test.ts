import { describeWith } from '../../support/needs';
import { REAL_CONTROLLERS } from '../../support/real-controllers';
import { devStackStory } from '../../support/real-controllers/dev-stack';
import { COMPUTE_QUOTA, managedDatabaseSteps } from './managed-database';
import { PulumiProject, UP } from './project';

describeWith([...REAL_CONTROLLERS, 'pulumi'], 'the dev stack through pulumi up, on real controllers', () => {
  let project: PulumiProject;

  const story = devStackStory({
    async start({ node }) {
      await node.apply(COMPUTE_QUOTA);
      project = new PulumiProject(node.kubeconfig);
      await project.pulumi('stack', 'init');
      await project.pulumi('config', 'set', 'timeoutSeconds', '900');
    },
    async deliver(source) {
      await project.use(source);
      const { code, output } = await project.attempt(...UP);
      return { succeeded: code === 0, message: output };
    },
  });

  managedDatabaseSteps(story);
});
