import type { ControllerDeclaration } from '../../../core/operator/access';
import { resourceType } from '../../../core/objects';
import { API_VERSION } from '../identity';
import { STANDALONE_ACCESS } from '../standalone/declaration';
import type { Proxy } from './schema';

export const PROXY = resourceType<Proxy>(API_VERSION, 'Proxy', 'proxies');

export const proxyDeclaration: ControllerDeclaration<Proxy> = {
  name: 'proxy',
  serves: { type: PROXY },
  ...STANDALONE_ACCESS,
};
