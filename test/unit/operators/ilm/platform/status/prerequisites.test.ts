import { TRAEFIK_MIDDLEWARE } from '../../../../../../src/operators/ilm/platform/edge/types';
import { missingKind } from '../../../../../../src/operators/ilm/platform/status/prerequisites';

test('a missing kind of a group that is not listed is reported too', () => {
  expect(missingKind({ isServed: () => false } as any, [TRAEFIK_MIDDLEWARE])).toEqual({
    reason: 'KindNotInstalled',
    message: expect.stringContaining('lacks the kind Middleware. Install what serves traefik.io/v1alpha1;'),
  });
});
