import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** The address of the rig's own bridge, which exists only inside its network namespace. */
export const NODE_IP = '10.244.0.1';
export const POD_RANGE = '10.244.0.0/24';
export const REGISTRY = '127.0.0.1:5000';
export const PAUSE_IMAGE = `${REGISTRY}/pause:local`;

const KUBELET = {
  apiVersion: 'kubelet.config.k8s.io/v1beta1',
  kind: 'KubeletConfiguration',
  featureGates: { KubeletInUserNamespace: true },
  containerRuntimeEndpoint: 'unix:///run/containerd/containerd.sock',
  cgroupDriver: 'cgroupfs',
  failCgroupV1: false,
  failSwapOn: false,
  oomScoreAdj: 0,
  // Limits that suit a release would starve the unoptimised builds that run here.
  cpuCFSQuota: false,
  // Safe only because the network is sealed.
  authentication: { anonymous: { enabled: true }, webhook: { enabled: false } },
  authorization: { mode: 'AlwaysAllow' },
  // A full disk on the host must not evict pods or images.
  evictionHard: { 'nodefs.available': '0%' },
  imageGCHighThresholdPercent: 100,
  makeIPTablesUtilChains: false,
  volumePluginDir: '/var/lib/kubelet/volume-plugins',
  resolvConf: '',
  clusterDomain: 'cluster.local',
  clusterDNS: [NODE_IP],
};

const POD_NETWORK = {
  cniVersion: '1.0.0',
  name: 'pods',
  plugins: [
    {
      type: 'bridge',
      bridge: 'cni0',
      isDefaultGateway: true,
      hairpinMode: true,
      ipam: { type: 'host-local', ranges: [[{ subnet: POD_RANGE }]] },
    },
  ],
};

export function writeNodeConfiguration(folder: string) {
  const containerd = `version = 2
disabled_plugins = ["io.containerd.internal.v1.opt"]
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "${PAUSE_IMAGE}"
restrict_oom_score_adj = true
disable_apparmor = true
cni = { bin_dir = "/usr/lib/cni", conf_dir = "${join(folder, 'cni')}" }
`;
  mkdirSync(join(folder, 'cni'));
  writeFileSync(join(folder, 'cni', '10-pods.conflist'), JSON.stringify(POD_NETWORK));
  writeFileSync(join(folder, 'containerd.toml'), containerd);
  writeFileSync(join(folder, 'kubelet.json'), JSON.stringify(KUBELET));
}

export function writeCorefile(folder: string, kubeconfig: string): string {
  const path = join(folder, 'Corefile');
  writeFileSync(path, `cluster.local {\n bind ${NODE_IP}\n kubernetes {\n  kubeconfig ${kubeconfig} test\n }\n}\n`);
  return path;
}
