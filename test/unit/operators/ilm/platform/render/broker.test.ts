import { renderTopology } from '../../../../../../src/operators/ilm/platform/render';
import { VERSIONS } from '../../../../../../src/operators/ilm/platform/versions';
import { MANAGED_BROKER, platformWith } from '../../../../../support/ilm/platforms';
import { topologyRefusal } from '../../../../../support/upstream-operators/topology-webhook';

const pinnedTo = (virtualHost) => platformWith(MANAGED_BROKER, { messaging: { virtualHost } });
const STATES = [null, '/', 'czertainly', 'first']
  .map(pinnedTo)
  .flatMap((platform) => VERSIONS.map((version) => ({ platform, version })));

function objectsOf({ platform, version }, live: any[] = []): any[] {
  const { vhost, topology } = renderTopology(
    platform,
    version,
    live.filter(({ kind }) => kind === 'Vhost'),
  );
  return [...vhost, ...topology];
}

const namesake = (objects, { kind, metadata }) =>
  objects.find((each) => each.kind === kind && each.metadata.name === metadata.name);

test("no change of version or virtual host is refused by the topology operator's webhook, or declares a vhost twice", () => {
  for (const before of STATES.map((state) => objectsOf(state))) {
    for (const state of STATES) {
      const after = objectsOf(state, before);
      expect(after.flatMap((object) => topologyRefusal(object, namesake(before, object)) ?? [])).toEqual([]);
      expect(after[0].metadata.name === before[0].metadata.name).toBe(after[0].spec.name === before[0].spec.name);
      expect(objectsOf(state, [...before, ...after])).toEqual(after);
    }
  }
});

test('the webhook does refuse to move an object to another virtual host', () => {
  const [first, second] = ['first', 'second'].map((name) =>
    objectsOf({ platform: pinnedTo(name), version: VERSIONS[0] }),
  );
  expect(topologyRefusal(second[0], first[0])).toMatch(/^vhosts.rabbitmq.com ".*" is forbidden: spec.name: Forbidden/);
});
