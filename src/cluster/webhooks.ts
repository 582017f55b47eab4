import type { ValidatingWebhook, ValidatingWebhookConfiguration } from 'kubernetes-types/admissionregistration/v1';
import { READY, waiting } from '../core/health';
import { type KubeObject, resourceType } from '../core/objects';
import type { KubeClient } from '../kube/client';
import { isApiError } from '../kube/errors';
import type { WebhookProbe } from '../upstream/definition';
import { ifAllowed } from './lookup';
import type { Finding } from './finding';

export const VALIDATING_WEBHOOK_CONFIGURATION = resourceType<ValidatingWebhookConfiguration>(
  'admissionregistration.k8s.io/v1',
  'ValidatingWebhookConfiguration',
  'validatingwebhookconfigurations',
  'Cluster',
);

export type WebhookConfiguration = KubeObject & Pick<ValidatingWebhookConfiguration, 'webhooks'>;

/** The operator's own webhooks for the probe's kind. A policy engine may have rules for that kind too. */
export function webhooksFor(probe: WebhookProbe, { webhooks = [] }: WebhookConfiguration): ValidatingWebhook[] {
  return webhooks.filter(
    ({ name, rules = [] }) =>
      name.startsWith(probe.webhookPrefix) && rules.some(({ apiGroups }) => apiGroups?.includes(probe.type.group)),
  );
}

/**
 * A webhook's pod can be ready before the API server trusts its certificate, so only a real call proves that it works.
 * A dry run also passes if no webhook is registered, or if failed calls are ignored.
 */
export async function checkWebhook(client: KubeClient, probe: WebhookProbe): Promise<Finding> {
  const configurations = await ifAllowed(client.list(VALIDATING_WEBHOOK_CONFIGURATION));
  const webhooks = configurations?.flatMap((configuration) => webhooksFor(probe, configuration));
  if (webhooks?.length === 0) return waiting('no ValidatingWebhookConfiguration registers it');
  try {
    await client.create(probe.type, probe.object, { dryRun: true });
  } catch (error) {
    // A denial proves that the webhook responds.
    const denier = isApiError(error) && /admission webhook "(.*?)" denied the request/.exec(error.message)?.[1];
    if (denier) return denier.startsWith(probe.webhookPrefix) ? READY : inconclusive(`${denier} refused the dry run`);
    if (isApiError(error, 404)) return waiting(error.message);
    throw error;
  }
  if (!webhooks) return inconclusive('a dry run passed, but you may not list the webhooks to see that one was called');
  return webhooks.every(({ failurePolicy }) => failurePolicy === 'Ignore')
    ? inconclusive('its failurePolicy is Ignore, so a dry run passes whether it answers or not')
    : READY;
}

function inconclusive(cause: string): Finding {
  return { state: 'unknown', cause, blocks: false };
}
