import { execFileSync } from 'node:child_process';
import { delimiter, dirname, join } from 'node:path';
import { writeWhole } from '../../src/core/files';
import { defineChartOperator } from '../../src/operators/chart/define';
import { tool } from '../../src/tools/tools';
import { scratch } from './scratch';

const RANDOM_SECRET = `apiVersion: v1
kind: Secret
metadata:
  name: {{ .Release.Name }}-password
  namespace: {{ .Values.secretNamespace | default .Release.Namespace }}
  annotations:
    nonce: {{ randAlphaNum 8 | quote }}
stringData:
  password: {{ randAlphaNum 16 | quote }}
{{- if .Values.extra }}
---
{{ toYaml .Values.extra }}
{{- end }}
`;

export const WATCH = '- {group: charts.example.com, version: v1alpha1, kind: Nginx, chart: nginx';

/** The operator for the chart that `helm create` makes, with a Secret of random content added. */
export function nginxOperator(helm: 'helm3' | 'helm4', watches = `${WATCH}}`, files: Record<string, string> = {}) {
  process.env.PATH = [dirname(tool(helm)), process.env.PATH].join(delimiter);
  const folder = scratch({ 'watches.yaml': watches });
  execFileSync(tool(helm), ['create', 'nginx'], { cwd: folder });
  for (const [path, text] of Object.entries({ 'templates/secret.yaml': RANDOM_SECRET, ...files })) {
    writeWhole(join(folder, 'nginx', path), text);
  }
  return { folder, define: () => defineChartOperator({ name: 'nginx', watches: join(folder, 'watches.yaml') }) };
}
