import { resourceType } from '../../../src/core/objects';
import { Informer } from '../../../src/kube/informer';
import { storeKey } from '../../../src/kube/store';

const type = resourceType('example.com/v1', 'Widget', 'widgets');
const metadata = { name: 'a', namespace: 'default', resourceVersion: '7' };
const widget = (status: object) => ({ apiVersion: type.apiVersion, kind: type.kind, metadata, status });

function holding(watched: ReturnType<typeof widget>) {
  const informer = new Informer({ type, metadataOnly: false }, (object) => object, {} as any);
  informer.store.set(storeKey(metadata), watched);
  return informer;
}

test('the answer to a write outranks a copy of the same version that an old watch has pruned', () => {
  const informer = holding(widget({ old: 1 }));
  expect(informer.remember(widget({ old: 1, added: 2 })).status).toEqual({ old: 1, added: 2 });
  expect(informer.store.get(storeKey(metadata))).toEqual(widget({ old: 1, added: 2 }));
});

test('an answer that the watch has already brought changes nothing', () => {
  const watched = widget({ old: 1 });
  const informer = holding(watched);
  expect(informer.remember(widget({ old: 1 }))).toBe(watched);
});
