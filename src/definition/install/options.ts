import type { Setting, Settings, SettingValue } from '../../core/operator/settings';
import type { InstallOption, OptionValues, PlainOption, PlainValues } from './declare-option';
import { INSTALL_OPTIONS } from './option-table';

/** A key of a Secret in the operator's namespace. */
export interface SecretKey {
  readonly name: string;
  readonly key: string;
}

type GivenSetting<S extends Setting> = S extends { secret: true }
  ? SecretKey
  : Setting extends S
    ? SettingValue | SecretKey
    : SettingValue<S>;

/** How an operator is installed. With neither `image` nor `bundle`, the reconciler is embedded in ConfigMaps. */
export interface InstallOptions<S extends Settings = Settings> extends OptionValues<typeof INSTALL_OPTIONS> {
  /** The operator's own settings. Only those given here are put in the Deployment. */
  readonly settings?: { readonly [Key in keyof S]?: GivenSetting<S[Key]> };
}

export const OPTION_ENTRIES: readonly [key: string, option: InstallOption][] = Object.entries(INSTALL_OPTIONS);

export type PlainInstallValues = PlainValues<typeof INSTALL_OPTIONS>;

/** Gives each plain option the value that `valueOf` returns for it. */
export function plainValues(
  valueOf: (key: keyof PlainInstallValues, option: PlainOption) => unknown,
): PlainInstallValues {
  const values = OPTION_ENTRIES.flatMap(([key, option]) =>
    'chartPath' in option ? [[key, valueOf(key as keyof PlainInstallValues, option as PlainOption)]] : [],
  );
  return Object.fromEntries(values) as PlainInstallValues;
}

export function isSecret(setting: Setting): boolean {
  return setting.type === 'string' && setting.secret === true;
}
