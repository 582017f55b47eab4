import { validateResources } from '../../../../src/definition/validation/resources';
import { backupPlanKind } from '../../../../src/operators/nebua/backup/kind';
import { nebua } from '../../../../src/operators/nebua/definition';
import { policyKind } from '../../../../src/operators/nebua/policy/kind';
import { remediationKind } from '../../../../src/operators/nebua/remediation/kind';
import { object } from '../../../support/nebua';

test.each([
  [remediationKind, { action: 'restartDeployment', target: { name: 'web' } }, 'needs target.namespace'],
  [policyKind, { rules: [{ name: 'disallowLatest' }] }, 'must be one of'],
  [policyKind, { rules: [{ name: 'allowedRegistries' }] }, 'needs registries'],
  [policyKind, { rules: [{ name: 'requireRequests', labels: ['a'] }] }, 'belongs to the built-in rule requireLabels'],
  [backupPlanKind, { schedule: '@daily', retention: '6m', velero: {} }, '[hd]'],
  [backupPlanKind, { schedule: '@daily' }, 'exactly one of'],
  [backupPlanKind, { schedule: '5 0 1 * * *', velero: {} }, 'names seconds'],
  [
    backupPlanKind,
    {
      schedule: '@daily',
      retention: '1d',
      cloudNativePg: { namespace: 'a', cluster: 'b', method: 'barmanObjectStore' },
    },
    'object store',
  ],
])('mistake %# is found offline', (kind: any, spec, message) => {
  const { findings } = validateResources([nebua], [{ object: object(kind.type, { name: 'x' }, { spec }) }]);
  expect(findings).toMatchObject([{ message: expect.stringContaining(message) }]);
});
