import { majorUpgrade } from '../../../../../src/operators/ilm/platform/engines';

test.each([
  ['pg:17.4', 'pg:18', { from: 17, to: 18 }],
  ['host:5000/rabbitmq:3.13-management@sha256:99', 'rabbitmq:4.0-management', { from: 3, to: 4 }],
  ['pg:9.6', undefined, { from: 9, to: 18 }],
  ['pg:17.4', 'pg:17.10', undefined],
  ['pg:18', 'pg:17', undefined],
  ['host:5/pg', 'pg:18', undefined],
  [undefined, 'pg:18', undefined],
])('going from image %s to %s is the major upgrade %j', (running, wanted, expected) => {
  expect(majorUpgrade(running, wanted, '18')).toEqual(expected);
});
