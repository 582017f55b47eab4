import { registryMapping } from '../definition/install/check-site';
import { UsageError } from '../core/errors';
import type { RegistryMapping } from '../core/operator/site';

/** The mapping of the `--registry` flags, each of which is `MIRROR` or `HOST=MIRROR`. */
export function registryFrom(
  flags: readonly string[] = [],
  pullSecrets?: readonly string[],
): RegistryMapping | undefined {
  if (flags.length === 0 && !pullSecrets) return undefined;
  const [mirror, ...more] = flags.filter((flag) => !flag.includes('='));
  if (more.length > 0) throw new UsageError('only one --registry can stand for all; give the others as HOST=MIRROR');
  const pairs = flags.filter((flag) => flag.includes('=')).map((flag) => flag.split(/=(.*)/s, 2) as [string, string]);
  const mapping = { mirror, mirrors: Object.fromEntries(pairs), pullSecrets };
  const [issue] = registryMapping.safeParse(mapping).error?.issues ?? [];
  if (issue)
    throw new UsageError(`${issue.path[0] === 'pullSecrets' ? '--image-pull-secret' : '--registry'}: ${issue.message}`);
  return mapping;
}
