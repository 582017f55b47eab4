// Jest's global setup. A suite decides synchronously whether it can run, so downloads must be done by then.
import { fetchTool } from '../../src/tools/tools';

const CONTROL_PLANE = [
  'etcd',
  'kube-apiserver',
  'kube-apiserver-oldest',
  'kube-controller-manager',
  'kubectl',
] as const;

export default async function fetchTools(): Promise<void> {
  // The suites that need a missing program skip or fail by themselves.
  for (const name of CONTROL_PLANE) await fetchTool(name).catch((error: Error) => console.warn(error.message));
}
