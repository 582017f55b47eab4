import { type Document, isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseAllDocuments } from 'yaml';
import type { FieldPath } from '../core/json';
import type { Origin, SourceText } from './parse';

// This parser keeps positions but is several times slower, so it runs only when there is an error to report.
const trees = new WeakMap<SourceText, { documents: Document[]; lines: LineCounter }>();

/** The line of a field of a parsed object or, where the field is absent, of its nearest parent. */
export function lineOf({ source, document, path }: Origin, field: FieldPath): number {
  let tree = trees.get(source);
  if (!tree) {
    const lines = new LineCounter();
    tree = { documents: parseAllDocuments(source.text, { lineCounter: lines, uniqueKeys: false }), lines };
    trees.set(source, tree);
  }
  const parsed = tree.documents[document];
  let node: unknown = parsed?.contents;
  let start = node;
  for (const step of [...path, ...field]) {
    if (parsed && isAlias(node)) node = node.resolve(parsed);
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.source === step) : undefined;
    const item = isSeq(node) && typeof step === 'number' ? node.items[step] : undefined;
    if (!pair && !item) break;
    start = pair?.key ?? item;
    node = pair?.value ?? item;
  }
  return tree.lines.linePos((isNode(start) && start.range?.[0]) || 0).line || 1;
}
