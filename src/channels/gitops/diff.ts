import { join } from 'node:path';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { Change } from './write';

const MAX_DIFF_LINES = 200;
const MAX_DIFF_COLUMNS = 240;

/** A unified diff, truncated so that a CRD or an embedded bundle does not hide the other changes. */
export function diffOf(folder: string, { path, before, after }: Change): string {
  const [from, to] = [before, after].map((text) => (text === undefined ? '/dev/null' : join(folder, path)));
  const patch = createTwoFilesPatch(from!, to!, before ?? '', after ?? '', undefined, undefined, {
    context: 3,
    headerOptions: FILE_HEADERS_ONLY,
  });
  const lines = patch.trimEnd().split('\n');
  const shown = lines
    .slice(0, MAX_DIFF_LINES)
    .map((line) => (line.length > MAX_DIFF_COLUMNS ? `${line.slice(0, MAX_DIFF_COLUMNS)}...` : line));
  if (lines.length > shown.length) shown.push(`... and ${lines.length - shown.length} more lines`);
  return `${shown.join('\n')}\n`;
}
