import { join } from 'node:path';
import ts from 'typescript';
import { PACKAGE_ROOT } from '../../../../src/definition/package';

/** The shipped resource types, each with its module under src/operators, and a condition and a reason of its own. */
const RESOURCES = [
  ['Platform', 'ilm/platform/schema', 'DatabaseReady', 'WaitingForDatabase'],
  ['Connector', 'ilm/connector/schema', 'Degraded', 'InvalidSpec'],
  ['Proxy', 'ilm/proxy/schema', 'Degraded', 'InvalidSpec'],
  ['NebuaAddon', 'nebua/addon/schema', 'Drifted', 'InSync'],
  ['NebuaBackupPlan', 'nebua/backup/schema', 'Healthy', 'Overdue'],
  ['NebuaPolicy', 'nebua/policy/schema', 'Ready', 'Enforcing'],
  ['NebuaRemediation', 'nebua/remediation/schema', 'Ready', 'Succeeded'],
  ['ForgeInstance', 'forge/instance/schema', 'Ready', 'InUse'],
  ['SyncedResource', 'forge/sync/kind', 'Synced', 'Conflict'],
  ['ChartResource', 'chart/plan', 'Deployed', 'InstallError'],
];

const set = (type: string, reason: string) =>
  `pass.setCondition({ type: '${type}', status: true, reason: '${reason}', message: '' })`;
const plain =
  'pass.setCondition({ type: text, status: true, reason: text, message: text }, update); pass.removeCondition(text)';

const ACCEPTED = [
  ...RESOURCES.map(([name, , type, reason]) => `(pass: Pass<${name}>) => ${set(type!, reason!)}`),
  `(pass: Pass<NebuaPolicy>) => setReady(pass, true, 'Auditing', '')`,
  `new SyncRefusal('Pending', '')`,
  // What users write.
  `(pass: Pass) => { ${plain} }`,
  `(pass: Pass<any>) => { ${plain} }`,
  `(pass: Pass<AnyObject>) => { ${plain} }`,
  `(pass: Pass<Own>) => { ${plain} }`,
  `<T extends KubeObject>(pass: Pass<T>) => { ${plain} }`,
  `<T extends Own>(pass: Pass<T>): Pass => { ${plain}; return pass }`,
  `<Spec>(pass: Pass<CustomResource<Spec>>) => { ${plain} }`,
];

const REFUSED = [
  ...RESOURCES.flatMap(([name, , type, reason]) => [
    `(pass: Pass<${name}>) => ${set(type!, 'Misspelt')}`,
    `(pass: Pass<${name}>) => ${set('Misspelt', reason!)}`,
  ]),
  `(pass: Pass<NebuaPolicy>) => ${set('Ready', 'Overdue')}`,
  `(pass: Pass<NebuaPolicy>) => pass.setCondition(update)`,
  `(pass: Pass<NebuaPolicy>) => pass.removeCondition('Misspelt')`,
  `(pass: Pass<NebuaPolicy>) => setReady(pass, true, 'Misspelt', '')`,
  `(pass: Pass<NebuaPolicy>) => stall(pass, 'Misspelt', '')`,
  `(pass: Pass<ChartResource>) => stall(pass, 'NameTooLong', '')`,
  `new SyncRefusal('Misspelt', '')`,
];

const PREAMBLE = [
  ...RESOURCES.map(([name, module]) => `import type { ${name} } from './operators/${module}';`),
  `import type { AnyObject, CustomResource, KubeObject } from './core/objects';`,
  `import { SyncRefusal } from './operators/forge/sync/refusal';`,
  `import type { ConditionUpdate } from './runtime/pass/conditions';`,
  `import type { Pass } from './runtime/pass/pass';`,
  `import { setReady, stall } from './runtime/pass/readiness';`,
  'type Own = CustomResource<{ size: number }, { phase?: string }>;',
  'declare const text: string, update: ConditionUpdate;',
];

/** The lines that do not compile, in a file that stands in src/. */
function refusedAmong(lines: string[]): string[] {
  const path = join(PACKAGE_ROOT, 'src/sample.ts');
  const { config } = ts.readConfigFile(join(PACKAGE_ROOT, 'tsconfig.json'), ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, PACKAGE_ROOT);
  const host = ts.createCompilerHost(options);
  host.readFile = (name) => (name === path ? lines.join(';\n') : ts.sys.readFile(name));
  const program = ts.createProgram([path], options, host);
  const file = program.getSourceFile(path)!;
  const errors = [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)];
  return [...new Set(errors.map(({ start }) => lines[file.getLineAndCharacterOfPosition(start!).line]!))];
}

test("the compiler limits a shipped kind to its table, and leaves a user's kind alone", () => {
  expect(refusedAmong([...PREAMBLE, ...ACCEPTED, ...REFUSED])).toEqual(REFUSED);
});
