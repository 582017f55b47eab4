import { ApiError } from '../../../../src/kube/errors';
import { replacementsFor } from '../../../../src/kube/ssa/repair';

const ports = [{ name: 'http', port: 80 }];
const desired = { apiVersion: 'v1', kind: 'Any', metadata: { name: 'a' }, spec: { ports, resources: { limits: {} } } };

test.each([
  ['spec.resources.limits', 'FieldValueTypeInvalid', [{ op: 'add', path: '/spec/resources/limits', value: {} }]],
  ['spec.tls', 'FieldValueTypeInvalid', [{ op: 'remove', path: '/spec/tls' }]],
  ['spec.ports[1].name', 'FieldValueDuplicate', [{ op: 'add', path: '/spec/ports', value: ports }]],
  ['spec.resources', 'FieldValueInvalid', []],
  ['spec.volumes[0].name', 'FieldValueDuplicate', []],
  ['spec', 'FieldValueForbidden', []],
  ['metadata.finalizers[0]', 'FieldValueInvalid', []],
])('the repair for %s, refused as %s', (field, reason, patch) => {
  expect(replacementsFor(new ApiError(422, { details: { causes: [{ field, reason }] } }), desired)).toEqual(patch);
});
