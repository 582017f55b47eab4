import { join } from 'node:path';
import { selectorText } from '../../../../src/core/selectors';
import { readWatches } from '../../../../src/operators/chart/watches';
import { WATCH } from '../../../support/chart-operator';
import { scratch } from '../../../support/scratch';

const watchesOf = (text: string) => readWatches(join(scratch({ 'watches.yaml': text }), 'watches.yaml'));

test("the Operator SDK's fields are read", () => {
  const selector = 'selector: {matchLabels: {a: b}, matchExpressions: [{key: c, operator: NotIn, values: [d, e]}]}';
  const [watch] = watchesOf(`# made by the SDK\r\n---\r\n${WATCH}, reconcilePeriod: 1m30s, ${selector}}\r\n`);
  expect(watch).toMatchObject({ reconcilePeriod: 90_000, watchDependentResources: true, dryRunOption: 'server' });
  expect(selectorText(watch!.selector!)).toBe('a=b,c notin (d,e)');
});

test.each([
  [`${WATCH},\n  overideValues: {}}`, /watches\.yaml:2: \[0\]\.overideValues: Unrecognized key/],
  [`${WATCH}, overrideValues: {a: '{{ env "A" }}'}}`, /watches\.yaml:1: \[0\]\.overrideValues\.a: Go templates/],
  [`${WATCH}, clusterScoped: true}`, /watches\.yaml:1: \[0\]\.releaseNamespace: must be given/],
  [`${WATCH}, releaseNamespace: web}`, /watches\.yaml:1: \[0\]\.releaseNamespace: must be given/],
  ['# nothing yet\n', /lists no kind/],
])('a faulty watches.yaml is refused with its place: %s', (text, message) => {
  expect(() => watchesOf(text)).toThrow(message);
});
