import { groupBy } from '../environment/graph/group';
import { CRD } from '../core/builtin-types';
import type { Check } from './readiness';

/** One line of a readiness table. `unknown` means that the caller lacks permission, and is not a failure. */
export interface Row {
  /** The operator or resource that the check is for. */
  readonly of: string;
  readonly subject: string;
  readonly state: Check['state'];
  readonly cause?: string;
}

/** CRDs with the same result share a row. */
export function rowsOf(of: string, checks: readonly Check[]): Row[] {
  const groups = groupBy(
    checks.map((check): Row => ({ of, ...check })),
    ({ subject, state, cause }) => {
      if (!subject.startsWith(`${CRD.kind} `)) return subject;
      // The server's refusals differ only in the name.
      return state === 'unknown' ? state : `${state} ${cause}`;
    },
  );
  return [...groups.values()].map(([first, ...rest]) =>
    rest.length > 0 ? { ...first!, subject: `${rest.length + 1} CRDs` } : first!,
  );
}

export function formatRows(rows: readonly Row[]): string {
  return formatTable([
    ['FOR', 'CHECK', 'STATE', 'CAUSE'],
    ...rows.map(({ of, subject, state, cause = '' }) => [of, subject, state, cause.replaceAll('\n', ' ')]),
  ]);
}

export function formatTable(lines: readonly (readonly string[])[]): string {
  const widths = lines[0]!.map((_, column) => Math.max(...lines.map((cells) => cells[column]!.length)));
  return lines
    .map((cells) =>
      cells
        .map((cell, column) => cell.padEnd(widths[column]!))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}
