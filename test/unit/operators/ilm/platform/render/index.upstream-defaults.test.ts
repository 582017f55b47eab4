import { describeWith } from '../../../../../support/needs';
import * as given from '../../../../../support/ilm/platforms';
import { upstreamCrds } from '../../../../../support/upstream-crds';
import { UPSTREAM_KINDS } from '../../../../../support/upstream-operators';

const { MANAGED_BROKER, MANAGED_DATABASE, MANAGED_KEYCLOAK, platformWith, preview } = given;

const brokerWith = (managed: object) =>
  given.find(preview(platformWith(MANAGED_BROKER, { messaging: { managed } })), 'RabbitmqCluster', 'ilm-messaging');

/** The path and default of each block with values that a CRD fills in only when the whole block is absent. */
function blockDefaults(schema, path: string[]): [string[], unknown][] {
  return Object.entries<any>(schema.properties ?? {}).flatMap(([name, field]) => {
    const block = field.type === 'object' ? Object.keys(field.default ?? {}) : [];
    const depends = block.some((key) => field.default[key] !== false && field.properties?.[key]?.default === undefined);
    return [...(depends ? [[[...path, name], field.default]] : []), ...blockDefaults(field, [...path, name])];
  }) as [string[], unknown][];
}

describeWith(['upstream'], 'a default of an upstream CRD', () => {
  // An apply leaves such a default in place, so the object would depend on when the block was first set.
  test('that would outlive a later choice is applied as our own', () => {
    const found = upstreamCrds(...Object.values(UPSTREAM_KINDS).flat()).flatMap(({ spec: { names, versions } }: any) =>
      blockDefaults(versions.find(({ storage }) => storage).schema.openAPIV3Schema.properties.spec, [names.kind]),
    );
    const objects = preview(platformWith(MANAGED_DATABASE, MANAGED_BROKER, MANAGED_KEYCLOAK));
    const applied = found.map(([[kind, ...path]]) => [
      [kind, ...path],
      path.reduce((parent, step) => parent?.[step], objects.find((object) => object.kind === kind).spec),
    ]);
    expect(found).not.toEqual([]);
    expect(applied).toEqual(found);
  });
});

test("the broker's resources replace the default whole, however they are given", () => {
  const resources = { requests: { memory: '4Gi' } };
  expect(brokerWith({ resources }).spec.resources).toEqual(resources);
  expect(brokerWith({ overrides: { spec: { resources } } }).spec.resources).toEqual(resources);
});
