import { App, Chart } from 'cdk8s';
import { CatalogSource, OlmOperator, OperatorGroup, Subscription } from 'keelson';
import { approvablePlan, judgeSubscription } from '../../../../src/cluster/olm/state';
import { graphOf, MANAGED, platformWith } from '../../../support/environment';

const catalog = { name: 'hub', namespace: 'olm' };
const unit = (name: string, changes = {}) => ({
  name,
  olm: { package: name, namespace: 'tools', catalog, ...changes },
});
const unitsOf = async (environment: object) =>
  Object.fromEntries((await graphOf(environment)).units.map((each) => [each.name, each]));
const kindsOf = ({ members }: any) => members.map(({ object }: any) => object.kind);

describe('OLM units', () => {
  test('the three constructs make what OlmOperator does', () => {
    const [parts, whole] = ['parts', 'whole'].map((id) => new Chart(new App(), id)) as [Chart, Chart];
    const [namespace, image] = ['ci', 'registry.example.com/catalog:1'];
    const own = { name: 'jenkins-catalog', namespace };
    new CatalogSource(parts, 'catalog', { ...own, image });
    new OperatorGroup(parts, 'group', { namespace, watchNamespace: 'ci' });
    new Subscription(parts, 'jenkins', { package: 'jenkins', namespace, catalog: own, version: '1.2.3' });
    new OlmOperator(whole, 'jenkins', {
      package: 'jenkins',
      namespace,
      catalog: { image },
      version: '1.2.3',
      watchNamespace: 'ci',
    });
    expect(whole.toJson()).toEqual(parts.toJson());
    expect(whole.toJson().map(({ spec }) => spec)).toMatchObject([
      { image },
      { targetNamespaces: ['ci'] },
      { startingCSV: 'jenkins.v1.2.3', installPlanApproval: 'Manual' },
    ]);
  });

  test('stand in for an upstream operator, and stay with the data that needs it', async () => {
    const environment = {
      units: [unit('cloudnative-pg', { namespace: 'cnpg-system' })],
      resources: [platformWith({ database: MANAGED })],
    };
    await expect(graphOf(environment)).rejects.toThrow("set upstream.cloudNativePg to 'preinstalled'");
    const units = await unitsOf({ ...environment, upstream: { cloudNativePg: 'preinstalled' } });
    expect(units['resources-ilm']!.dependsOn).toContain('cloudnative-pg');
    expect(units['cloudnative-pg']!.members.map(({ retain }) => retain)).toEqual([true, true]);
    expect(units.namespaces!.members.find(({ object }) => object.metadata.name === 'cnpg-system')!.retain).toBe(true);
  });

  test("share a namespace's one OperatorGroup, and bring none to OLM's own namespace", async () => {
    const units = await unitsOf({
      operators: [],
      units: [unit('a'), unit('b'), unit('c', { namespace: 'operators' })],
    });
    expect([units.a, units.b, units.c].map(kindsOf)).toEqual([
      ['OperatorGroup', 'Subscription'],
      ['Subscription'],
      ['Subscription'],
    ]);
    expect(units.b!.dependsOn).toContain('a');
    expect(units.namespaces!.members.map(({ object }) => object.metadata.name)).toEqual(['tools']);
    await expect(graphOf({ units: [unit('a'), unit('b', { watchNamespace: 'x' })] })).rejects.toThrow(
      'different OperatorGroups',
    );
  });
});

describe('unattended approval', () => {
  const subscription = (name: string, startingCSV: string, status: object) => ({
    metadata: { name, namespace: 'ci' },
    spec: { name, startingCSV, installPlanApproval: 'Manual' },
    status,
  });
  const behind = subscription('b', 'b.v1.0.0', { installedCSV: 'b.v1.0.0', currentCSV: 'b.v2.0.0' });

  test.each([
    ['the pin', undefined, ['a.v1.10.0'], true, 'waiting'],
    ['a raised pin', 'a.v1.9.0', ['a.v1.10.0'], true, 'waiting'],
    ['a pin after its pre-release', 'a.v1.10.0-rc1', ['a.v1.10.0'], true, 'waiting'],
    ['a step on the way to the pin', 'a.v1.8.0', ['a.v1.9.0'], false, 'failed'],
    ['a version past the pin', 'a.v1.10.0', ['a.v1.11.0'], false, 'ready'],
    ["the pin with a neighbour's upgrade", undefined, ['a.v1.10.0', 'b.v2.0.0'], false, 'failed'],
  ])('of %s', (_, installedCSV, clusterServiceVersionNames, isApproved, verdict) => {
    const state: any = {
      subscription: subscription('a', 'a.v1.10.0', { installedCSV }),
      plan: { metadata: { name: 'plan' }, spec: { approved: false, clusterServiceVersionNames } },
      csv: installedCSV && { status: { phase: 'Succeeded' } },
      neighbours: [behind],
    };
    expect([approvablePlan(state) !== undefined, judgeSubscription(state).state]).toEqual([isApproved, verdict]);
  });
});
