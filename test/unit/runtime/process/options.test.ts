import { readConfiguration } from '../../../../src/runtime/process/options';

const settings = {
  url: { type: 'string', env: 'URL', flag: 'url', description: '' },
  attempts: { type: 'integer', env: 'ATTEMPTS', default: 3, description: '' },
} as const;

const read = (args: string[], env = {}) => readConfiguration(settings, args, env);

test('takes flags as Go programs do', () => {
  const { options, ignoredFlags } = read([
    '--leader-elect',
    '--metrics-secure=false',
    '--metrics-bind-address',
    ':8080',
    '-zap-devel',
  ]);
  expect(options).toMatchObject({
    leaderElect: true,
    metricsSecure: false,
    metricsAddress: ':8080',
    probeAddress: ':8081',
  });
  expect(ignoredFlags).toEqual(['zap-devel']);
});

test('does not take a flag with one dash for the value of the one before', () => {
  const { options } = read(['-leader-elect', '-metrics-bind-address=:8080']);
  expect(options).toMatchObject({ leaderElect: true, metricsAddress: ':8080' });
});

test('ranks a flag over its variable over the default', () => {
  expect(read(['--url=a=b'], { URL: 'c', ATTEMPTS: '5' }).settings).toEqual({ url: 'a=b', attempts: 5 });
  expect(read([], { URL: 'c', ATTEMPTS: '' }).settings).toEqual({ url: 'c', attempts: 3 });
});

test.each([
  [[], { ATTEMPTS: 'many' }, 'ATTEMPTS must be a whole number'],
  [['--leader-elect=yes'], {}, '--leader-elect must be true or false'],
  [['--url'], {}, '--url needs a value'],
  [['--url=a', 'stray'], {}, 'argument 2 is neither a flag nor the value of one'],
])('refuses %j %j', (args, env, message) => {
  expect(() => read(args, env)).toThrow(message);
});
