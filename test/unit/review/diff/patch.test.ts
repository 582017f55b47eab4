import { maskedPatch } from '../../../../src/review/diff/patch';
import { formatTrees } from '../../../../src/cluster/status/tree';
import { shellCommand } from '../../../../src/core/shell';
import { isOlderVersion } from '../../../../src/core/versions';
import { platformOverview } from '../../../../src/operators/ilm/platform/overview';
import { output } from '../../../../src/testing/process';
import { keelson } from '../../../support/cli';
import { platformWith } from '../../../support/ilm/platforms';

test("a patch shows which of a Secret's keys change, and no value or copy of one", () => {
  const secret = (data: object, annotations = {}) => ({
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: 'login', annotations },
    data,
  });
  const copies = { 'kubectl.kubernetes.io/last-applied-configuration': 'hush', 'example.com/original': 'hush' };
  const patch = maskedPatch(
    secret({ kept: 'hush', moved: 'hush-1', old: 'hush' }, copies),
    secret({ kept: 'hush', moved: 'hush-2', new: 'hush' }),
  );
  expect(patch).not.toContain('hush');
  expect(patch.split('\n')).toEqual(
    expect.arrayContaining([
      '   kept: (masked)',
      '-  moved: (masked, before)',
      '+  moved: (masked, after)',
      '-  old: (masked)',
      '+  new: (masked)',
    ]),
  );
});

test('a tree keeps its lines joined past commands', () => {
  const children = [
    { name: 'Components', children: [{ name: 'core', state: 'waiting' as const, detail: 'no pod', command: 'look' }] },
    { name: 'note' },
  ];
  expect(formatTrees([{ name: 'Platform', command: 'describe', children }]).split('\n')).toEqual([
    'Platform',
    '│ $ describe',
    '├─ Components',
    '│  └─ core  [waiting]  no pod',
    '│       $ look',
    '└─ note',
  ]);
});

test('a shell reads a printed command back as the same words', async () => {
  const words = ['plain', "it's", '$HOME `id`', 'a b', '{.data.tls\\.crt}', ''];
  expect(await output('sh', ['-c', shellCommand(['printf', '%s|', ...words])])).toBe(`${words.join('|')}|`);
});

test('the overview says how to install a missing operator, and how to read the password', () => {
  const platform: any = platformWith({
    keycloak: { mode: 'managed', managed: {} },
    registerAdmin: {
      enabled: true,
      certificate: { enabled: false },
      password: { enabled: true, secretRef: 'first', passwordKey: 'pass.txt' },
    },
  });
  platform.status = {
    conditions: [
      { type: 'KeycloakReady', reason: 'KeycloakOperatorNotInstalled' },
      { type: 'EdgeReady', reason: 'GatewayAPINotInstalled' },
    ],
  };
  const { parts, notes } = platformOverview(platform);
  expect(parts!.filter(({ command }) => command)).toMatchObject([
    { name: 'Keycloak', command: 'keelson install upstream' },
  ]);
  expect(notes!.at(-1)!.command).toBe(
    `kubectl -n ${platform.metadata.namespace} get secret first -o 'jsonpath={.data.pass\\.txt}' | base64 -d`,
  );
});

test.each([
  ['1.9.0', '1.10.0'],
  ['1.0.0-rc.1', '1.0.0'],
  ['1.0.0-rc.2', 'v1.0.0-rc.10'],
  ['1.0.0+build', '1.0.1-rc.1'],
])('%s is older than %s', (a, b) => {
  expect([isOlderVersion(a, b), isOlderVersion(b, a), isOlderVersion(a, a)]).toEqual([true, false, false]);
});

test.concurrent.each([
  ['package forge --as olm --bundle-image=', 'not an image reference'],
  ['install upstream --namespace x', '--namespace is not for "upstream"'],
  ['install upstream --skip cert-manger', 'cert-manager'],
  ['install nebua --timeout soon', 'whole number of seconds'],
  ['uninstall ilm --skip keycloak', '--skip is only for "upstream"'],
])('"%s" is a wrong call', async (call, message) => {
  expect(await keelson(call.split(' '))).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});
