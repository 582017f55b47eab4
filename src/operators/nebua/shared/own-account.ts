import { claimsOf } from '../../shared/jwt';
import type { KubeClient } from '../../../kube/client';
import { OPERATOR_NAME } from '../identity';

/** Reads the name of the operator's service account from its token, because an install may have changed it. */
export async function ownAccount({ connection }: KubeClient, namespace: string): Promise<string> {
  const { token = '' } = (await connection.credentials?.()) ?? connection;
  const subject = String(claimsOf(token).sub);
  const prefix = `system:serviceaccount:${namespace}:`;
  // With a kubeconfig the subject may be a person, who must not become exempt from policies.
  return subject.startsWith(prefix) ? subject.slice(prefix.length) : OPERATOR_NAME;
}
