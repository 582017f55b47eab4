import { type Controller, defineController } from '../../../runtime/controller';
import { after } from '../../../runtime/pass/outcome';
import type { Pass, Reader } from '../../../runtime/pass/pass';
import { setReady } from '../../../runtime/pass/readiness';
import { reportFailure, stallWithoutSpec } from '../shared/conditions';
import { ownAccount } from '../shared/own-account';
import { ADMISSION_BINDING, ADMISSION_POLICY, POD_CARRIERS, policyDeclaration } from './declaration';
import { type PolicyFacts, renderPolicy } from './render';
import { scan } from './scan';
import { MAX_LISTED_VIOLATIONS } from './built-in';
import type { NebuaPolicy } from './schema';

/** The scan reads the cache on a timer: following every change to every pod would keep it running all the time. */
const SCAN_EVERY_MS = 10_000;

export function policyController(
  cache: Reader,
  operatorNamespace: string,
  systemNamespaces: string,
): Controller<NebuaPolicy> {
  return defineController<NebuaPolicy>(policyDeclaration, {
    async reconcile(pass) {
      if (!pass.object.spec) return stallWithoutSpec(pass);

      const operatorAccount = await ownAccount(pass.client, operatorNamespace);
      await admit(pass, { operatorNamespace, operatorAccount, systemNamespaces });
      const objects = POD_CARRIERS.flatMap((type) => cache.list(type));
      const violations = scan(pass.object, objects, new RegExp(systemNamespaces));
      pass.setStatus({ violationCount: violations.length, violations: violations.slice(0, MAX_LISTED_VIOLATIONS) });
      return after(SCAN_EVERY_MS);
    },
    onError: reportFailure,
  });
}

async function admit(pass: Pass<NebuaPolicy>, facts: PolicyFacts): Promise<void> {
  if (!pass.isServed(ADMISSION_POLICY) || !pass.isServed(ADMISSION_BINDING)) {
    const message = 'Objects are scanned but not checked at admission, which needs Kubernetes 1.30 or later.';
    return setReady(pass, false, 'WaitingForAdmissionPolicyAPI', message);
  }
  // The objects are applied in sequence, so that a binding is tightened last and relaxed first, even if the policy is
  // rejected.
  const objects = renderPolicy(pass.object, facts);
  for (const object of pass.object.spec.mode === 'enforce' ? objects : objects.reverse()) await pass.apply([object]);
  if (pass.object.spec.mode === 'enforce') setReady(pass, true, 'Enforcing', 'Violations are denied.');
  else setReady(pass, true, 'Auditing', 'Violations are admitted with a warning.');
}
