import * as foreign from '../../../src/core/foreign-types';
import { describeWith } from '../../support/needs';
import { smallCrds } from '../../support/small-crds';
import { upstreamCrds } from '../../support/upstream-crds';

/** Each default in a schema, with the path to it. */
function defaultsOf(schema, path = ''): [string, unknown][] {
  const below = Object.entries<any>({ ...schema.properties, ...(schema.items && { '[]': schema.items }) });
  return [
    ...('default' in schema ? [[path, schema.default]] : []),
    ...below.flatMap(([name, field]) => defaultsOf(field, `${path}.${name}`)),
  ] as [string, unknown][];
}

describeWith(['upstream'], 'the small CRDs of the tests', () => {
  test('have the names, scopes, status subresources and defaults of the real ones', () => {
    const types = Object.values(foreign).filter(({ group }) => /cnpg|rabbitmq|cert-manager|velero|gateway/.test(group));
    const real: any[] = upstreamCrds(...types);
    for (const [index, { spec }] of smallCrds(...types).entries()) {
      const { versions, ...identity } = spec;
      const version = real[index].spec.versions.find(({ name }) => name === versions[0].name);
      expect(real[index].spec).toMatchObject(identity);
      expect([spec.names.kind, version.subresources?.status]).toEqual([
        spec.names.kind,
        versions[0].subresources.status,
      ]);
      expect(defaultsOf(version.schema.openAPIV3Schema)).toEqual(
        expect.arrayContaining(defaultsOf(versions[0].schema.openAPIV3Schema)),
      );
    }
  });
});
