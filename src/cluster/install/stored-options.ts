import { z } from 'zod';
import { SECRET } from '../../core/builtin-types';
import { UserError } from '../../core/errors';
import { displayName, type KubeObject } from '../../core/objects';
import { encodeSecretData } from '../../core/secret-data';
import type { KubeClient } from '../../kube/client';
import { ifAllowed } from '../lookup';
import { INSTALLER } from './holder';
import type { Place, Session } from './session';

const KEY = 'options.json';

const names = z.array(z.string());
const schema = z.object({
  /** When the run began. Each upstream operator holds a copy, and one that was skipped holds an older one. */
  time: z.iso.datetime(),
  /** As in an `--options` file. */
  options: z.record(z.string(), z.unknown()),
  /** The flags that such a file has no field for. */
  flags: z.object({ registry: names, skip: names, imagePullSecret: names, openshift: z.boolean() }).partial(),
});

/** What an install was given. It is stored in a Secret, since a variable, a URL or a patch may hold a password. */
export type StoredOptions = z.infer<typeof schema>;

function secretOf({ name, namespace }: Place): KubeObject {
  return { apiVersion: SECRET.apiVersion, kind: SECRET.kind, metadata: { name: `${name}-install-options`, namespace } };
}

export async function readStoredOptions(client: KubeClient, place: Place): Promise<StoredOptions | undefined> {
  const stored = await ifAllowed(client.find(SECRET, secretOf(place)));
  try {
    return stored && schema.parse(JSON.parse(Buffer.from(stored.data?.[KEY] ?? '', 'base64').toString()));
  } catch {
    throw new UserError(`${displayName(stored!)} is damaged. Give all the options again, with --reset-options`);
  }
}

export async function writeStoredOptions(
  { client, progress }: Session,
  place: Place,
  options: StoredOptions,
): Promise<void> {
  const secret = { ...secretOf(place), data: encodeSecretData({ [KEY]: JSON.stringify(options) }) };
  if (!(await ifAllowed(client.apply(SECRET, secret, { fieldManager: INSTALLER })))) {
    progress(`warning: you may not write ${displayName(secret)}, so the next install needs the same options`);
  }
}

export async function deleteStoredOptions(client: KubeClient, place: Place): Promise<void> {
  await ifAllowed(client.delete(SECRET, secretOf(place)));
}
