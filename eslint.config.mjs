import { readFileSync } from 'node:fs';
import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';
import imports from './scripts/lint-imports.js';

// The picture of which folder may import which is kept where people read it.
const architecture = readFileSync(new URL('docs/architecture.md', import.meta.url), 'utf8');
const [, picture] = /## Imports[^]*?```text([^]*?)```/.exec(architecture);

const synthesisOnly = {
  regex: '^(zod|cdk8s|cdk8s-plus-28|constructs|esbuild|@bufbuild/.*|@pulumi/.*)$',
  allowTypeImports: true,
  message: 'This code runs in the cluster, where synthesis libraries are never loaded.',
};

export default defineConfig(
  { ignores: ['lib/', 'dist/', 'imports/', '.cdk8s/'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }],
    },
  },
  {
    files: ['src/**/*.ts'],
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { imports },
    rules: {
      'imports/direction': ['error', picture],
      'imports/no-circle': 'error',
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/consistent-type-imports': ['error', { disallowTypeAnnotations: false }],
      'max-depth': ['error', 4],
      'max-params': ['error', 5],
    },
  },
  {
    files: ['src/{core,yaml,kube,runtime}/**'],
    rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns: [synthesisOnly] }] },
  },
  { files: ['test/**'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
  {
    files: ['**/*.{js,mjs}'],
    rules: { 'no-undef': 'off', '@typescript-eslint/no-require-imports': 'off' },
  },
);
