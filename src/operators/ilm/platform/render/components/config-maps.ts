import { CONFIG_MAP } from '../../../../../core/builtin-types';
import type { KubeObject } from '../../../../../core/objects';
import { brokerOf } from '../../connections';
import { nameOf } from '../../names';
import type { PlatformSpec } from '../../schema';
import { type Context, header, when } from '../context';
import { KONG_CONFIG } from './gateway';
import { kongConfig } from './kong-config';
import { coreScripts } from './hook';
import { BROKER_CONFIG } from './wiring';

export const FRONTEND_CONFIG = { name: 'fe-administrator-configmap', key: 'config.js' };

export type RenderedConfigMap = KubeObject & { data: Record<string, string> };

function frontendConfig(spec: PlatformSpec): string {
  const { api = '/api', login = '/login', logout = '/logout' } = spec.feAdministrator?.url ?? {};
  const settings = {
    API_URL: api,
    LOGIN_URL: login,
    LOGOUT_URL: logout,
    ENABLE_PROXIES: Boolean(spec.common?.proxy?.enabled),
  };
  return `window.__ENV__ = ${JSON.stringify(settings, null, 2)};\n`;
}

export function renderConfigMaps(context: Context): RenderedConfigMap[] {
  const { platform, spec, version } = context;
  const { host, port } = brokerOf(platform, version);
  const scripts = coreScripts(context);
  const configMap = (name: string, role: string, data: Record<string, string>): RenderedConfigMap => ({
    ...header(platform, CONFIG_MAP, name, role),
    data,
  });
  return [
    configMap(BROKER_CONFIG.name, 'messaging', { [BROKER_CONFIG.host]: host, [BROKER_CONFIG.port]: String(port) }),
    configMap(KONG_CONFIG.name, 'global', { [KONG_CONFIG.key]: kongConfig(context) }),
    configMap(FRONTEND_CONFIG.name, 'fe-administrator', { [FRONTEND_CONFIG.key]: frontendConfig(spec) }),
    ...when(Object.keys(scripts).length, configMap(nameOf(platform, 'coreScripts'), 'core-scripts', scripts)),
  ];
}
