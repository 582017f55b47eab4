import { parseReference } from '../core/image-reference';
import { CATALOG, type UpstreamName } from './catalog';

/** The part that an image plays in an upstream operator, if any. */
export function roleOfImage(name: UpstreamName, image: string): 'controller' | 'helper' | undefined {
  const { repository } = parseReference(image);
  const { controller, helpers } = CATALOG[name].imagePatterns;
  if (controller.test(repository)) return 'controller';
  return helpers?.test(repository) ? 'helper' : undefined;
}
