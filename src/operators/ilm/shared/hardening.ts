import type { Container, PodSecurityContext } from 'kubernetes-types/core/v1';

/** Names no user or group, so that OpenShift can assign its own. */
export const POD_SECURITY: PodSecurityContext = { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } };

/** Sets what the `restricted` Pod Security level requires of a container. `forbiddenInPod` judges its other settings. */
export function harden(container: Container): Container {
  return {
    ...container,
    securityContext: {
      ...(container.securityContext && { ...container.securityContext, privileged: false }),
      runAsNonRoot: true,
      allowPrivilegeEscalation: false,
      capabilities: { drop: ['ALL'] },
      seccompProfile: { type: 'RuntimeDefault' },
    },
  };
}

/** Hardens a container that the operator defines. */
export function hardenOwn(container: Container, readOnlyRootFilesystem = true): Container {
  const hardened = harden(container);
  return { ...hardened, securityContext: { ...hardened.securityContext, readOnlyRootFilesystem } };
}
