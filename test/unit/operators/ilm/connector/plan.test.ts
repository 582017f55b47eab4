import { registrationUrl } from '../../../../../src/operators/ilm/connector/plan';
import { retryDelayMs } from '../../../../../src/operators/ilm/connector/registration';

test('registration goes below the given base, and backs off from 5 s to 5 min', () => {
  expect(registrationUrl('http://core:8080/api/')?.href).toBe('http://core:8080/api/v2/connector/register');
  const delayAfter = (seconds) => retryDelayMs(new Date(0).toISOString(), new Date(seconds * 1000)) / 1000;
  expect([0, 5, 10, 20, 3600].map(delayAfter)).toEqual([5, 5, 10, 20, 300]);
});
