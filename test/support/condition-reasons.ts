import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';

/**
 * Reasons reach conditions through tables, errors and helpers, so following them would miss the next new way. Instead
 * every capitalized word in quotes counts as one, unless its place shows that it is something else.
 */

const WORD = /^[A-Z][A-Za-z]*[a-z][A-Za-z]*$/;

/** Files that write no status: schemas, rendering, and healing, which reports in Events. */
const SILENT =
  /(^|\/)(schema|render|healing|backend)[/.]|(^|\/)(kind|definition|declarations?|projections|overview|readiness|metrics|monitoring)\.ts$/;

/** Fields, parameters and constants whose values are not reasons. */
const OTHER_NAMES = /^(kind|type|condition|status|phase|title|\w*Policy|name|\w*CONDITION|\w*KINDS)$/;
const OTHER_CALLS = /\b(event|findCondition|removeCondition|isTrue|isTrueAt|includes|endsWith|enum|default)$/;

function isSomethingElse(node: ts.Node): boolean {
  const { parent } = node;
  if (ts.isLiteralTypeNode(parent) || ts.isCaseClause(parent)) return true;
  if (ts.isBinaryExpression(parent) && /[!=]==/.test(parent.operatorToken.getText())) return true;
  if (ts.isPropertyAssignment(parent) || ts.isPropertyDeclaration(parent) || ts.isVariableDeclaration(parent))
    return OTHER_NAMES.test(parent.name.getText());
  if (ts.isCallExpression(parent)) return OTHER_CALLS.test(parent.expression.getText());
  return (ts.isConditionalExpression(parent) || ts.isArrayLiteralExpression(parent)) && isSomethingElse(parent);
}

export function reasonsIn(source: string): string[] {
  const found: string[] = [];
  const visit = (node: ts.Node): void => {
    if (ts.isStringLiteralLike(node) && WORD.test(node.text) && !isSomethingElse(node)) found.push(node.text);
    // One that is put together is given as `Start*`.
    if (ts.isTemplateExpression(node) && WORD.test(node.head.text) && !isSomethingElse(node))
      found.push(`${node.head.text}*`);
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile('source.ts', source, ts.ScriptTarget.Latest, true));
  return found;
}

export function reasonsAt(path: string): string[] {
  if (path.endsWith('.ts')) return reasonsIn(readFileSync(path, 'utf8'));
  return readdirSync(path, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.ts') && !SILENT.test(file))
    .flatMap((file) => reasonsAt(join(path, file)));
}
