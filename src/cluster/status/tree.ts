import type { Verdict } from '../../core/health';

export interface Branch {
  readonly name: string;
  /** Absent from headings and notes. */
  readonly state?: Verdict['state'];
  /** What it waits for, or other information about it. */
  readonly detail?: string;
  /** A command that helps to diagnose or fix it. */
  readonly command?: string;
  readonly children?: readonly Branch[];
}

/** The command is only for one that is not ready. */
export function branchOf(name: string, verdict: Verdict, command?: string): Branch {
  return verdict.state === 'ready'
    ? { name, state: 'ready' }
    : { name, state: verdict.state, detail: verdict.cause, command };
}

/** Returns nothing if there are no children. */
export function heading(name: string, children: readonly Branch[]): Branch[] {
  return children.length > 0 ? [{ name, children }] : [];
}

function linesOf({ name, state, detail, command, children = [] }: Branch): string[] {
  const below = children.flatMap((child, index) => {
    const [first, rest] = index === children.length - 1 ? ['└─ ', '   '] : ['├─ ', '│  '];
    return linesOf(child).map((line, number) => (number === 0 ? first : rest) + line);
  });
  const text = [name, state && `[${state}]`, detail?.replaceAll('\n', ' ')].filter(Boolean).join('  ');
  return [text, ...(command ? [`${below.length > 0 ? '│' : ' '} $ ${command}`] : []), ...below];
}

export function formatTrees(roots: readonly Branch[]): string {
  return roots.map((root) => linesOf(root).join('\n')).join('\n\n');
}
