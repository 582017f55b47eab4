import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { messageOf, UserError } from '../../core/errors';

/** Runs crane with these arguments, and returns what it printed. */
export type Crane = (...args: string[]) => Promise<string>;

export function craneAt(program: string): Crane {
  return async (...args) => {
    try {
      return (await promisify(execFile)(program, args)).stdout.trim();
    } catch (error) {
      const { stderr = '' } = error as { stderr?: string };
      throw new UserError(`crane ${args[0]} failed: ${/^Error: (.*)/ms.exec(stderr)?.[1]?.trim() ?? messageOf(error)}`);
    }
  };
}
