import { join } from 'node:path';
import type { Command } from 'commander';

export interface CommandModule {
  define(command: Command): void;
}

/** These run in editors and commit hooks, and loading their 400 modules would take longer than their work. */
export const PREBUILT_COMMANDS: readonly string[] = ['render', 'validate'];

/** A plain bundle of those commands, written by scripts/prebuild. It exports each under its name. */
export const PREBUILT_BUNDLE: string = join(__dirname, 'prebuilt.bundle.js');
