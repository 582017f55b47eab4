import { isDeepStrictEqual } from 'node:util';
import type { GitOpsOptions } from '../../environment/gitops-options';
import { NEVER_PRUNED_TYPES } from '../../environment/graph/members';
import type { Graph, Member, Unit } from '../../environment/graph/types';
import { SECRET } from '../../core/builtin-types';
import { UserError } from '../../core/errors';
import { mergePatch } from '../../core/json';
import { type AnyObject, displayName, isOfType } from '../../core/objects';
import { upstreamKustomization } from '../../upstream/kustomization';
import type { UpstreamPatch } from '../../upstream/patch';
import type { UpstreamRelease } from '../../upstream/select';
import { argoCdOutput } from './argocd';
import { inFolder, kustomizedFiles, objectFiles, yamlFile } from './files';
import { fluxOutput } from './flux';
import { type ToolOutput, UNITS_FOLDER } from './tool-output';
import { olmOperators } from './olm';
import { previewFiles } from './preview';
import type { Files } from './write';

const ARGO_SYNC_OPTIONS = 'argocd.argoproj.io/sync-options';

function annotated({ object, neverPrune }: Member, unit: Unit, output: ToolOutput): AnyObject {
  const annotations = output.annotations(unit, neverPrune);
  const ownOptions = object.metadata.annotations?.[ARGO_SYNC_OPTIONS];
  if (ownOptions && annotations[ARGO_SYNC_OPTIONS]) annotations[ARGO_SYNC_OPTIONS] += `,${ownOptions}`;
  if (Object.keys(annotations).length === 0) return object;
  return mergePatch(object, { metadata: { annotations } }) as AnyObject;
}

/** A kustomization that refers to the release's URLs, and annotates what it finds there. */
function urlFormFiles(unit: Unit, release: UpstreamRelease, output: ToolOutput): Files {
  const [common, guarded] = [output.annotations(unit, false), output.annotations(unit, true)];
  const annotate = (kind: string, annotations: object): UpstreamPatch => ({
    target: { kind },
    merge: { metadata: { annotations } },
  });
  const patches = [...release.patches];
  // kustomize reads a target's kind as a regular expression.
  if (Object.keys(common).length > 0) patches.push(annotate('.*', common));
  if (!isDeepStrictEqual(guarded, common))
    patches.push(annotate(NEVER_PRUNED_TYPES.map(({ kind }) => kind).join('|'), guarded));
  const additions = objectFiles(release.additions);
  const kustomization = upstreamKustomization({ ...release, patches }, [...additions.keys()]);
  return new Map([...additions, ['kustomization.yaml', yamlFile(kustomization)]]);
}

function refuseSecretValues({ units }: Graph): void {
  const holdsValues = (object: AnyObject): boolean =>
    [object.data, object.stringData].some((values) => Object.keys(values ?? {}).length > 0) && isOfType(object, SECRET);
  const secrets = units
    .flatMap(({ members, upstream }) => upstream?.additions ?? members.map(({ object }) => object))
    .filter(holdsValues);
  if (secrets.length === 0) return;
  throw new UserError(
    `a GitOps tree holds no secret values, but this one would: ${secrets.map(displayName).join(', ')}. ` +
      'Use an ExternalSecret or a SealedSecret, or create the Secret yourself',
  );
}

export interface Tree {
  readonly files: Files;
  readonly commands: ToolOutput['commands'];
}

/** Every file of an environment's folder. The same graph always gives the same bytes. */
export function gitOpsTree(graph: Graph, options: GitOpsOptions = { tool: 'flux' }): Tree {
  refuseSecretValues(graph);
  const output = options.tool === 'flux' ? fluxOutput(graph, options) : argoCdOutput(graph, options);
  const filesOf = (unit: Unit): Files =>
    unit.upstream && !graph.vendored
      ? urlFormFiles(unit, unit.upstream, output)
      : kustomizedFiles([...unit.members, ...olmOperators(unit)].map((member) => annotated(member, unit, output)));
  return {
    files: new Map([
      ...output.files,
      ...graph.units.flatMap((unit) => [...inFolder(`${UNITS_FOLDER}/${unit.name}`, filesOf(unit))]),
      ...inFolder('preview', previewFiles(graph)),
    ]),
    commands: output.commands,
  };
}
