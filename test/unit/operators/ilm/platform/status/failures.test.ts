import { ApiError, isTransient } from '../../../../../../src/kube/errors';
import { failureOf } from '../../../../../../src/operators/ilm/platform/status/failures';
import { ApplyError } from '../../../../../../src/runtime/pass/errors';

test('a refusal by the API server is reported without its words, and a passing one not at all', () => {
  const queue = { apiVersion: 'rabbitmq.com/v1beta1', kind: 'Queue', metadata: { name: 'tenant-queue' } };
  const failure = failureOf(
    new ApplyError(
      queue,
      new ApiError(422, { details: { causes: [{ field: 'spec.vhost' }] }, message: 'vhost "tenant"' }),
    ),
    'ManagedMessagingError',
  );
  expect(failure).toMatchObject({
    reason: 'ManagedMessagingError',
    retry: false,
    message: expect.not.stringContaining('tenant'),
  });
  expect(failureOf(new ApiError(403, { reason: 'Forbidden' }), 'PruneError')).toMatchObject({
    reason: 'PruneError',
    retry: true,
  });
  expect([409, 429, 503].map((code) => failureOf(new ApiError(code, {}), 'ApplyError'))).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});

describe("a webhook's refusal", () => {
  const denial = (words, code = 403) =>
    new ApiError(code, { message: `admission webhook "policy.example" denied the request: ${words}` });
  const said = (kind, body, words) => {
    const object = { apiVersion: 'v1', kind, metadata: { name: 'x' }, ...body };
    const { message } = failureOf(new ApplyError(object, denial(words)), 'ApplyError')!;
    return message.replace(`${kind} x was refused: admission webhook "policy.example" denied the request: `, '');
  };

  test('is given in its own words, whatever its HTTP status', () => {
    expect(said('Cluster', {}, "can't shrink storage from 10Gi to 5Gi")).toBe("can't shrink storage from 10Gi to 5Gi");
    expect(isTransient(denial('no', 500))).toBe(false);
  });

  const text = 'User=app;Key="hunter"2-and-more"';
  test.each([
    ['Secret', { stringData: { text } }, `weak: ${JSON.stringify('hunter"2-and-more')}`, 'weak: ***\\***'],
    ['Secret', { stringData: { text } }, `found ${btoa(text)}, no team label`, 'found ***, no team label'],
    ['Secret', { data: { pin: btoa('4711') } }, 'pin 4711 is short', 'pin *** is short'],
    ['Import', { spec: { users: [{ credentials: [{ value: 'hunter22' }] }] } }, 'has hunter22', 'has ***'],
    ['Import', { spec: { clients: [{ secret: 'hunter22' }] } }, 'has hunter22', 'has ***'],
    ['Pod', { spec: { env: [{ name: 'DB_PASSWORD', value: 'hunter22' }] } }, 'DB_PASSWORD=hunter22', 'DB_PASSWORD=***'],
    ['Pod', { spec: { volumes: [{ secret: { secretName: 'db-login' } }] } }, 'not db-login', 'not db-login'],
  ])('of a %s with %j keeps no secret', (kind, body, words, expected) => {
    expect(said(kind, body, words)).toBe(expected);
  });
});
