import { Readable } from 'node:stream';
import { CRD } from '../../../src/core/builtin-types';
import { ApiError, ConnectionError } from '../../../src/kube/errors';
import { ServedKinds } from '../../../src/kube/served-kinds';

const versions = [{ version: CRD.version, resources: [{ resource: CRD.plural }] }];

function arrivalAfter(failure: Error) {
  const discovery = Readable.from([JSON.stringify({ items: [{ metadata: { name: CRD.group }, versions }] })]);
  const stream = jest
    .fn()
    .mockRejectedValueOnce(failure)
    .mockResolvedValue(Object.assign(discovery, { headers: {} }));
  return new ServedKinds({ stream } as any).arrival(CRD, new AbortController().signal);
}

test.concurrent('waits through an outage, which the watches report already', async () => {
  await expect(arrivalAfter(new ConnectionError('away'))).resolves.toBeUndefined();
});

test.concurrent('reports a refusal that will last', async () => {
  await expect(arrivalAfter(new ApiError(403, {}))).rejects.toMatchObject({ code: 403 });
});
