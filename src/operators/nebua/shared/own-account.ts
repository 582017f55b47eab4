import { claimsOf } from '../../shared/jwt';
import type { KubeClient } from '../../../kube/client';
import { OPERATOR_NAME } from '../identity';

/** The name of the operator's service account, which an install may have changed. Its token tells. */
export async function ownAccount({ connection }: KubeClient, namespace: string): Promise<string> {
  const { token = '' } = (await connection.credentials?.()) ?? connection;
  const subject = String(claimsOf(token).sub);
  const prefix = `system:serviceaccount:${namespace}:`;
  // Run from a kubeconfig, it may be a person, whom no policy should spare for that.
  return subject.startsWith(prefix) ? subject.slice(prefix.length) : OPERATOR_NAME;
}
