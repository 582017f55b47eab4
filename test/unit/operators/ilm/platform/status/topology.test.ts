import * as types from '../../../../../../src/core/foreign-types';
import { failuresExpectedUntil } from '../../../../../../src/operators/ilm/platform/status/topology';
import { live, says } from '../fixtures';

const BEFORE = { observedGeneration: 1 };

test('a topology object that was never declared may fail for a minute after it and the broker are there', () => {
  const at = (seconds) => new Date(seconds * 1000).toISOString();
  const until = (created, brokerReady, status = {}) => {
    const binding = live(types.RABBITMQ_BINDING, { ...says('Ready False FailedCreateOrUpdate'), ...status });
    binding.metadata.creationTimestamp = at(created);
    const broker = live(
      types.RABBITMQ_CLUSTER,
      says(['AllReplicasReady True', { lastTransitionTime: at(brokerReady) }]),
    );
    return failuresExpectedUntil(broker, [binding]) / 1000;
  };
  expect([until(100, 10), until(100, 500), until(100, 500, BEFORE)]).toEqual([160, 560, 0]);
});
