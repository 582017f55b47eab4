import { applyIfDrifted } from '../../../kube/ssa/apply';
import { removesItself } from '../../../kube/ssa/drift';
import { healthOf, READY, type Verdict, waiting } from '../../../core/health';
import { displayName, identityOf, type KubeObject } from '../../../core/objects';
import { pruneGuardPatch } from '../../../kube/ssa/prune-guard';
import type { KubeClient } from '../../../kube/client';
import type { Pass } from '../../../runtime/pass/pass';
import { type Child, writtenType } from '../children';
import type { KindPlan } from '../plan';

/** Helm's own field manager, so that its next upgrade finds no conflict. */
const HELM_MANAGER = 'helm';

/** Keeps the objects of one revision as Helm made them, and reports their health. */
export class DriftCorrection {
  /** The state in which each child was last found free of drift, so that it is not compared again. */
  private readonly verified = new Map<string, string>();

  constructor(
    private readonly plan: KindPlan,
    /** The manifest that `children` came from. */
    readonly manifest: string,
    private readonly children: readonly Child[],
  ) {}

  /** Repairs what has drifted through the release's client, and returns a line for each child that is not healthy. */
  async run(pass: Pass, client: KubeClient): Promise<string[]> {
    const verdicts = await Promise.all(this.children.map((child) => this.correct(pass, client, child)));
    return verdicts.flatMap((verdict, index) =>
      verdict.state === 'ready' ? [] : `${displayName(this.children[index]!.object)}: ${verdict.cause}`,
    );
  }

  private async correct(pass: Pass, client: KubeClient, { type, object }: Child): Promise<Verdict> {
    const cached = this.plan.watchChildren ? pass.get(type, object) : undefined;
    if (cached && this.verified.get(identityOf(object)) === stateOf(cached)) return healthOf(cached);

    const written = writtenType({ type, object });
    const live = await client.find(written, object);
    if (live?.metadata.deletionTimestamp) return waiting('it is being deleted');
    if (!live && removesItself(object)) return READY;

    const target = { client, type: written, fieldManager: HELM_MANAGER };
    const { action, object: stored, fields } = await applyIfDrifted(target, object, live);
    if (action !== 'unchanged') {
      const drift = fields?.join(', ') ?? 'it was deleted';
      pass.event('Normal', 'DriftRepaired', `Restored ${displayName(object)}: ${drift}.`);
    }
    // Under the operator's own manager, so that Helm's next upgrade leaves it.
    const guard = pruneGuardPatch(stored);
    this.verified.set(identityOf(object), stateOf(guard ? await client.patch(written, stored, guard) : stored));
    return healthOf(stored);
  }
}

/** Changes whenever something other than the status does. */
function stateOf({ metadata: { uid, generation, resourceVersion, labels, annotations } }: KubeObject): string {
  return JSON.stringify([uid, generation ?? resourceVersion, labels, annotations]);
}
