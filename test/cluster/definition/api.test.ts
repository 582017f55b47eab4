import { CONFIG_MAP, SERVICE } from '../../../src/core/builtin-types';
import type { AnyObject } from '../../../src/core/objects';
import { resourceSchema, toCrd } from '../../../src/definition/crd';
import { findKind } from '../../../src/definition/operator';
import { admit } from '../../../src/definition/validation/admit';
import { ApiError } from '../../../src/kube/errors';
import { CONNECTOR } from '../../../src/operators/ilm/connector/declaration';
import { createChild } from '../../../src/runtime/pass/apply';
import { ControlPlane } from '../../../src/testing/control-plane';
import { parseDocuments } from '../../../src/yaml/parse';
import { toYaml } from '../../../src/yaml/write';
import { describeWith, referencePath } from '../../support/needs';
import { EXAMPLES, objectsIn, OPERATORS } from '../../support/operators';
import { Random } from '../../support/random';
import { slotsIn, valueFor } from '../../support/schema-values';

const crds = OPERATORS.flatMap(({ kinds }) => kinds.map(toCrd));
const crdText = JSON.stringify(crds);
const isRuleMessage = (message: string) => crdText.includes(`"message":${JSON.stringify(message)}`);
const kindOf = (object: AnyObject) => findKind(OPERATORS, object)!.kind;
const resourcesIn = (folder: string) =>
  objectsIn(folder)
    .filter((object) => findKind(OPERATORS, object))
    .map((object) => ({
      ...object,
      metadata: { ...object.metadata, namespace: kindOf(object).type.namespaced ? 'default' : undefined },
    }));

const create = (plane: ControlPlane, object: AnyObject): Promise<any> =>
  plane.client.create(kindOf(object).type, object, { dryRun: true, strict: true });

function acceptsSamples(plane: () => ControlPlane) {
  const storedWhole = async (samples: AnyObject[]) => {
    expect(samples.length).toBeGreaterThan(2);
    for (const sample of samples) {
      const { spec } = await create(plane(), sample);
      expect(spec).toMatchObject(sample.spec as object);
      expect(admit(kindOf(sample), sample)).toMatchObject({ problems: [], resource: { spec } });
    }
  };
  test('stores every example whole', () => storedWhole(resourcesIn(EXAMPLES)));
  describeWith(['reference'], "the original's samples", () => {
    test('are stored whole', () => storedWhole(resourcesIn(referencePath('ilm/samples'))));
  });
}

describeWith(['kube-apiserver-oldest'], 'the oldest API server', () => {
  let plane: ControlPlane;
  beforeAll(async () => void (plane = await ControlPlane.start({ oldest: true, crds })));
  afterAll(() => plane.stop());
  acceptsSamples(() => plane);

  test.each([
    [CONFIG_MAP, {}],
    [SERVICE, { spec: { ports: [{ port: 80 }] } }],
    [CONNECTOR, { spec: { image: { repository: 'r', tag: '1' }, service: {} } }],
  ])('lets the runtime create a child by apply, but not over one that exists (%#)', async (type: any, body) => {
    const createLabelled = (by: string) => {
      const metadata = { namespace: 'default', name: 'child', labels: { by } };
      const desired = { apiVersion: type.apiVersion, kind: type.kind, metadata, ...body };
      return createChild({ desired, informer: { spec: { type } } as any, client: plane.client, manager: 'test' });
    };
    const first = await createLabelled('first');
    expect(await createLabelled('second')).toBeUndefined();
    expect(await plane.client.get(type, first!)).toEqual(first);
  });
});

describe('the current API server', () => {
  let plane: ControlPlane;
  beforeAll(async () => void (plane = await ControlPlane.start({ controllers: false, crds })));
  afterAll(() => plane.stop());
  acceptsSamples(() => plane);

  test('takes the CRDs by client-side apply', async () => {
    const applied = await plane.kubectl(['apply', '-f', '-'], toYaml({ apiVersion: 'v1', kind: 'List', items: crds }));
    expect(applied.trim().split('\n')).toHaveLength(crds.length);
  });

  test('agrees with offline validation on mutated examples, in verdict and in defaults', async () => {
    const random = new Random(process.env.KEELSON_TEST_SEED ?? 1);
    const examples = resourcesIn(EXAMPLES);
    const verdicts = { accepted: 0, refused: 0, byRule: 0 };
    for (let round = 0; round < 500; round++) {
      const object = mutate(random.pick(examples), random);
      const offline = admit(kindOf(object), object);
      const answer = await create(plane, object).catch((error) =>
        error instanceof ApiError ? error : Promise.reject(error),
      );
      const refused = answer instanceof ApiError;
      const context = JSON.stringify({
        object,
        offline: offline.problems,
        server: refused ? answer.message : 'accepted',
      });
      expect([context, offline.problems.length > 0]).toEqual([context, refused]);
      if (!refused) expect(offline.resource.spec).toEqual(answer.spec);
      verdicts[refused ? 'refused' : 'accepted']++;
      if (refused && offline.problems.some(({ message }) => isRuleMessage(message))) verdicts.byRule++;
    }
    expect(Math.min(verdicts.accepted, verdicts.refused)).toBeGreaterThan(100);
    expect(verdicts.byRule).toBeGreaterThan(5);
  });

  const SCALARS = [
    'yes',
    'on',
    'No',
    'y',
    '0755',
    '0o17',
    '089',
    '1e3',
    '1_000',
    '0x1F',
    '0b11',
    '+.5',
    '1.',
    '1:30',
    '2020-01-01',
    '2001-12-14 21:59:43',
    '~',
    '=',
    '1.2.3',
    '-0',
  ];
  const throughKubectl = async (yaml: string) => {
    const resource = `apiVersion: example.com/v1\nkind: Thing\nmetadata: {name: a}\n${yaml}`;
    return JSON.parse(await plane.kubectl(['label', '--local', '-f', '-', '-o', 'json', 'a=b'], resource)).values;
  };

  test('kubectl reads the strings that we write as those strings', async () => {
    const values = [
      ...SCALARS,
      '<<',
      '',
      ' a',
      'a: b',
      'a\u0085b\u2028',
      'a\r\nb',
      '\ta\n b\n\n',
      { on: '# x', '1': '*a', '<<': '!b' },
    ];
    expect(await throughKubectl(toYaml({ values }))).toEqual(values);
  });

  test('we read bare scalars as kubectl does', async () => {
    const text = `values:\n${SCALARS.map((scalar) => `- ${scalar}\n`).join('')}`;
    expect(parseDocuments({ name: 'scalars', text })).toEqual([{ values: await throughKubectl(text) }]);
  });
});

const ODD_VALUES = [
  null,
  '',
  'Not A Name!',
  'x'.repeat(300),
  -1,
  0,
  70_000,
  2 ** 31,
  1.5,
  true,
  [],
  [null],
  {},
  { a: 1 },
];

function mutate(example: AnyObject, random: Random): AnyObject {
  const object = structuredClone(example);
  for (let edits = 1 + random.below(2); edits > 0; edits--) {
    const slots = slotsIn(resourceSchema(kindOf(object)).properties!.spec!, object.spec);
    const filled = slots.filter(({ parent, key }) => key in parent);
    const { parent, key, schema } = random.pick(filled.length > 0 && random.chance(0.4) ? filled : slots);
    const fit = () => (parent[key] = valueFor(schema, random));
    const edit = random.pick([
      fit,
      fit,
      fit,
      fit,
      () => (parent[key] = structuredClone(random.pick(ODD_VALUES))),
      () => (Array.isArray(parent) ? parent.push(parent[key as number]) : delete parent[key]),
      () => Array.isArray(parent) || (parent[`${key}x`] = random.pick([1, null])),
      () => (object.metadata.labels = { [random.pick(['a', 'a.b/c', 'A/c', 'a b'])]: random.pick(['', 'b', '-b']) }),
    ]);
    edit();
  }
  return object;
}
