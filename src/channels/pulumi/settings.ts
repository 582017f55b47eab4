import { Config, getStack } from '@pulumi/pulumi';
import { UserError } from '../../core/errors';
import type { Waiting } from './register';
import { parseSecretValues, type SecretValues } from './secrets';

export interface StackSettings {
  readonly environment: string;
  readonly waiting: Waiting;
  readonly secrets: SecretValues;
  /** Installs upstream operators even where the cluster has them from someone else. */
  readonly forceUpstream: boolean;
}

const DEFAULT_TIMEOUT_SECONDS = 1200;

/** What `pulumi config` says for this stack. */
export function readSettings(): StackSettings {
  const config = new Config();
  const timeoutSeconds = Number(config.get('timeoutSeconds') ?? DEFAULT_TIMEOUT_SECONDS);
  if (!(timeoutSeconds > 0)) throw new UserError('the setting timeoutSeconds must be a number above 0');
  return {
    environment: config.get('environment') ?? getStack(),
    waiting: { timeoutMs: timeoutSeconds * 1000, forResources: config.getBoolean('waitForResources') ?? true },
    forceUpstream: config.getBoolean('forceUpstream') ?? false,
    secrets: parseSecretValues(config.get('secrets')),
  };
}
