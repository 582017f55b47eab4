import { isOlderVersion } from '../../../../core/versions';
import { imageReference, resolveImage } from '../../shared/image';
import { hasRolledOut } from '../../shared/rollout';
import { versionOfData } from '../database/records';
import type { PlatformState } from '../decision/observation';
import { seriesOf } from '../engines';
import { liveWorkloads, ownCluster } from '../live';
import { WORKLOADS } from '../names';
import { IMAGE_ANNOTATION, mainImageOf } from '../render/components/main-image';
import type { Cause } from '../status/report';

/** The series of core that has surely run on the database. */
function seriesThatRan({ live, platform, path }: PlatformState): string | undefined {
  const ofPlatform = seriesOf(`:${path.from.name}`)!;
  const [core] = liveWorkloads(live, WORKLOADS.core);
  if (!core) {
    const isMadeAgain = !platform.status?.observedVersion && versionOfData(ownCluster(live), platform);
    return isMadeAgain ? ofPlatform : undefined;
  }
  const image = core.metadata.annotations?.[IMAGE_ANNOTATION] ?? mainImageOf(WORKLOADS.core, core.spec?.template);
  const ofImage = seriesOf(image);
  // A later tag that has not rolled out may be a typo.
  return ofImage && (hasRolledOut(core) || isOlderVersion(ofImage, ofPlatform)) ? ofImage : ofPlatform;
}

/** A pinned tag lowers core just as `spec.version` would. A tag of another major is taken for a numbering of one's own. */
export function coreImageDowngraded(state: PlatformState): Cause | undefined {
  const { spec } = state.platform;
  const { to } = state.path;
  const wanted = seriesOf(imageReference(resolveImage(spec.core?.image, spec.common?.image, to.images.core)));
  const ran = seriesThatRan(state);
  if (!wanted || !ran || !isOlderVersion(wanted, ran)) return undefined;
  if ([wanted, ran].some((series) => parseInt(series) !== parseInt(to.name))) return undefined;
  return {
    reason: 'DowngradeForbidden',
    message: `Core ${ran} has run here and may have changed the database, so core ${wanted} cannot. Set spec.core.image.tag to a release of ${ran} or later.`,
  };
}
