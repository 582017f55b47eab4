import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as builtIn from '../../../src/core/builtin-types';
import * as foreign from '../../../src/core/foreign-types';
import { PACKAGE_ROOT } from '../../../src/definition/package';
import { reasonsAt, reasonsIn } from '../../support/condition-reasons';

const PAGE = readFileSync(join(PACKAGE_ROOT, 'docs/troubleshooting.md'), 'utf8');

/** Each section of the page, and the source whose reasons it lists. */
const SOURCES: Record<string, string[]> = {
  ...Object.fromEntries(readdirSync(join(PACKAGE_ROOT, 'src/operators')).map((name) => [name, [`operators/${name}`]])),
  'Every operator': ['runtime/pass/lifecycle.ts'],
  ilm: ['operators/ilm', 'operators/shared/backups.ts'],
  nebua: ['operators/nebua', 'operators/shared/backups.ts'],
};

const COMPOSED: Record<string, string[]> = { 'Missing*': ['MissingSecret', 'MissingConfigMap'] };

/** Words in the source that look like reasons. Most are condition types, phases, Event reasons or names. */
const NOT_REASONS: Record<string, string> = {
  ilm: `AdminCertReady Administrator Available CloudNativePG ClusterIP DatabaseReady Degraded Deployed Deploying EdgeReady Failed
    IfNotPresent KeycloakReady MessagingReady Recovered ScaledDown ServiceMonitorsReady Traefik Updated Updating UpgradeWaiting
    First AdminUserReady OIDCConfigured RegisteredInCore UpgradeHeld DatabaseImageBlocked DatabaseUndersized EncryptionKeyBlocked MetricsNotServed
    ClientTrafficPolicy Middleware TLSOption`,
  nebua: `APIService CloudNativePG Failed FailedValidation Flux MutatingWebhookConfiguration PartiallyFailed PersistentVolume
    ValidatingWebhookConfiguration Velero`,
  forge: 'Ready Synced',
  chart: 'Helm Namespaced',
};
const KINDS = [...Object.values(builtIn), ...Object.values(foreign)].map(({ kind }) => kind);

/** The reasons in the first column of a section's tables, of those rows that give a meaning and a remedy. */
function listedIn(page: string, section: string): Set<string> {
  const text = page.split(/^## /m).find((part) => part.startsWith(`${section}\n`)) ?? '';
  const rows = text.split('\n').map((line) => line.split('|').map((cell) => cell.trim()));
  const cells = rows.filter(([, , meaning, remedy]) => meaning && remedy).map(([, reasons]) => reasons!);
  return new Set(cells.flatMap((cell) => [...cell.matchAll(/`(\w+)`/g)].map(([, reason]) => reason!)));
}

function compare(page: string, section: string, words: string[]) {
  const others = ['Unknown', ...KINDS, ...(NOT_REASONS[section]?.split(/\s+/) ?? [])];
  const reasons = new Set(words.flatMap((word) => COMPOSED[word] ?? word).filter((word) => !others.includes(word)));
  const listed = listedIn(page, section);
  return {
    unlisted: [...reasons].filter((each) => !listed.has(each)),
    stale: [...listed].filter((each) => !reasons.has(each)),
  };
}

test.each(Object.entries(SOURCES))('the page lists exactly the reasons of: %s', (section, paths) => {
  const words = paths.flatMap((path) => reasonsAt(join(PACKAGE_ROOT, 'src', path)));
  expect(compare(PAGE, section, words)).toEqual({ unlisted: [], stale: [] });
});

test('the check notices a new reason however it is written, a missing remedy and a reason that has gone', () => {
  const source = `
    pass.setCondition({ type: 'Ready', status: ok, reason: ok ? 'Fine' : 'Broken', message });
    throw new Refusal('Thrown', message);
    const TABLE = { key: ['Tabled', 'some text'] };
    fail({ reason: \`Lost\${kind}\` });
    pass.event('Warning', 'OnlyAnEvent', message);`;
  const page = '## new\n| `Fine` | It works. | None. |\n| `Broken` | It does not. | |\n| `Gone` | Once. | None. |\n';
  expect(compare(page, 'new', reasonsIn(source))).toEqual({
    unlisted: ['Broken', 'Thrown', 'Tabled', 'Lost*'],
    stale: ['Gone'],
  });
});
