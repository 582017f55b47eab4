import type { FieldProblem } from '../../../definition/kind';
import type { ForgeInstance } from './schema';

export function isBackendUrl(url: string): boolean {
  return URL.canParse(url) && ['http:', 'https:'].includes(new URL(url).protocol);
}

export function tokenKeyOf(spec: ForgeInstance['spec']): string {
  return spec.tokenSecretRef.key || 'token';
}

export function checkInstance(spec: ForgeInstance['spec']): FieldProblem[] {
  const problems: FieldProblem[] = [];
  if (!isBackendUrl(spec.url)) problems.push({ path: ['spec', 'url'], message: 'must be an http:// or https:// URL' });
  if (!spec.tokenSecretRef.name) {
    problems.push({ path: ['spec', 'tokenSecretRef', 'name'], message: 'must name the Secret that holds the token' });
  }
  return problems;
}
