import { Option, type OptionValues } from 'commander';
import { messageOf, UsageError } from '../core/errors';
import { parseSetting, type Setting, type SettingValue } from '../core/operator/settings';
import { suggestion } from '../core/suggest';
import { isSecret, type SecretKey } from '../definition/install/options';
import type { Operator } from '../definition/operator';

export function repeatable(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** The flags of all the operators' settings: which operator is meant is not known until they have been parsed. */
export function settingOptions(operators: readonly Operator[]): Option[] {
  const byFlag = new Map(operators.flatMap(flaggedSettings).map(({ option }) => [option.long, option]));
  const set = new Option('--set <setting=value>', "any of the operator's settings; may be repeated");
  return [...byFlag.values(), set.argParser(repeatable)];
}

/** The settings that flags name, and no others. */
export function settingsFrom(
  operator: Operator,
  operators: readonly Operator[],
  flags: OptionValues,
): Record<string, SettingValue | SecretKey> {
  const textOf = (option: Option): string | undefined => flags[option.attributeName()] as string | undefined;
  const own = flaggedSettings(operator);
  const foreign = operators
    .flatMap(flaggedSettings)
    .find(({ option }) => textOf(option) !== undefined && !own.some((mine) => mine.option.long === option.long));
  if (foreign) throw new UsageError(`${foreign.option.long} is not a setting of operator ${operator.name}`);

  const given = [
    ...((flags.set ?? []) as string[]).map((assignment) => readAssignment(operator, assignment)),
    ...own.map(({ key, option }) => ({ key, source: `--${option.name()}`, text: textOf(option) })),
  ];
  return Object.fromEntries(
    given.flatMap(({ key, source, text }) =>
      text === undefined ? [] : [[key, read(operator.settings[key]!, text, source)]],
    ),
  );
}

function flaggedSettings({ name, settings }: Operator): { key: string; option: Option }[] {
  return Object.entries(settings).flatMap(([key, setting]) => {
    if (!setting.flag) return [];
    const argument = setting.type === 'boolean' ? '<true|false>' : '<value>';
    const usage = isSecret(setting) ? `--${setting.flag}-secret <name:key>` : `--${setting.flag} ${argument}`;
    return [{ key, option: new Option(usage, `${name}: ${setting.description}`) }];
  });
}

/** A setting goes by its key or by its variable. */
function readAssignment(
  { name, settings }: Operator,
  assignment: string,
): { key: string; source: string; text: string } {
  const [, given, text] = /^([^=]+)=(.*)$/s.exec(assignment) ?? [];
  if (given === undefined || text === undefined) throw new UsageError('--set must be SETTING=VALUE');
  const keys = Object.keys(settings);
  const key = keys.find((known) => known === given || settings[known]!.env === given);
  if (key) return { key, source: `--set ${given}`, text };
  const hint = keys.length > 0 ? suggestion(given, keys) : 'it has none at all';
  throw new UsageError(`operator ${name} has no setting "${given}"; ${hint}`);
}

function read(setting: Setting, text: string, source: string): SettingValue | SecretKey {
  if (isSecret(setting)) {
    const [, name, key] = /^([^:]+):([^:]+)$/.exec(text) ?? [];
    // The text is not quoted, since it may be the secret itself.
    if (!name || !key) throw new UsageError(`${source} must be NAME:KEY of a Secret in the operator's namespace`);
    return { name, key };
  }
  try {
    return parseSetting(setting, text, source);
  } catch (error) {
    throw new UsageError(messageOf(error));
  }
}
