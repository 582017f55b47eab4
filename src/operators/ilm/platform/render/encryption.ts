import type { EnvVar, Secret } from 'kubernetes-types/core/v1';
import { CONFIG_MAP, SECRET } from '../../../../core/builtin-types';
import { mergePatch } from '../../../../core/json';
import type { KubeObject, Wire } from '../../../../core/objects';
import { expectedKey, generatedKey, KEY_RECORD, KEY_VARIABLE } from '../encryption/sources';
import type { Cluster } from '../database/existing';
import { nameOf } from '../names';
import type { Platform } from '../schema';
import { type Context, header } from './context';
import { keyEnv } from './components/wiring';

const ROLE = 'encryption-key';

export function encryptionKeyEnv({ platform, encryption }: Context): EnvVar[] {
  return keyEnv(KEY_VARIABLE, encryption ? encryption.ref : expectedKey(platform));
}

/** It is created once and never applied, so it is no part of a render. */
export function renderKeySecret(platform: Platform, value: string): Wire<Secret> {
  const { secret, key } = generatedKey(platform);
  const data = { [key]: Buffer.from(value).toString('base64') };
  return { ...header(platform, SECRET, secret, ROLE), type: 'Opaque', immutable: true, data } as Wire<Secret>;
}

/** Comes after the overrides, which must not be able to drop the record. */
export function withKeyRecord({ encryption }: Context, cluster: Cluster): Cluster {
  if (!encryption?.record) return cluster;
  const record = { [KEY_RECORD]: encryption.record };
  const backup = cluster.spec.backup?.volumeSnapshot && { volumeSnapshot: { labels: record } };
  return mergePatch(cluster, { metadata: { annotations: record }, spec: { backup } }) as Cluster;
}

/** An external database has no object of ours that could carry the record past the Platform's deletion. */
export function renderExternalKeyRecord(platform: Platform, fingerprint: string): KubeObject {
  return {
    ...header(platform, CONFIG_MAP, nameOf(platform, 'encryptionRecord'), ROLE),
    data: { fingerprint },
  } as KubeObject;
}
