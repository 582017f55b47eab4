import type { TokenReview } from 'kubernetes-types/authentication/v1';
import type { SubjectAccessReview } from 'kubernetes-types/authorization/v1';
import { KubeClient } from '../../kube/client';
import { isApiError } from '../../kube/errors';

export type Access = 'allowed' | 'unauthenticated' | 'forbidden';

const nonResourceAttributes = { path: '/metrics', verb: 'get' };

/** Asks the API server whether the holder of a token may `get` the URL `/metrics`. */
export function scrapeAccess(client: KubeClient): (token: string) => Promise<Access> {
  let mayReviewOthers = true;
  return async (token) => {
    try {
      if (mayReviewOthers) return await reviewAsOperator(client, token);
    } catch (error) {
      if (!isApiError(error, 403)) throw error;
      mayReviewOthers = false;
    }
    return reviewAsCaller(client, token);
  };
}

function review<T>(client: KubeClient, group: string, plural: string, spec: object): Promise<T> {
  return client.request({ method: 'POST', path: `/apis/${group}.k8s.io/v1/${plural}`, body: { spec } });
}

async function reviewAsOperator(client: KubeClient, token: string): Promise<Access> {
  const { status: identity } = await review<TokenReview>(client, 'authentication', 'tokenreviews', { token });
  if (!identity?.authenticated) return 'unauthenticated';
  const { username: user, ...details } = identity.user!;
  const spec = { user, ...details, nonResourceAttributes };
  const { status } = await review<SubjectAccessReview>(client, 'authorization', 'subjectaccessreviews', spec);
  return status?.allowed ? 'allowed' : 'forbidden';
}

/** Everyone may ask about their own rights, so this serves an operator that has no ClusterRole. */
async function reviewAsCaller({ connection }: KubeClient, token: string): Promise<Access> {
  // None of the operator's credentials go along: its client certificate would outrank the token.
  const { url, ca, insecure, serverName } = connection;
  const caller = new KubeClient({ url, ca, insecure, serverName, token });
  try {
    const spec = { nonResourceAttributes };
    const { status } = await review<SubjectAccessReview>(caller, 'authorization', 'selfsubjectaccessreviews', spec);
    return status?.allowed ? 'allowed' : 'forbidden';
  } catch (error) {
    if (isApiError(error, 401, 403)) return 'unauthenticated';
    throw error;
  } finally {
    caller.close();
  }
}
