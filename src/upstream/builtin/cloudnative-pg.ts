import { CNPG_CLUSTER } from '../../core/foreign-types';
import { defineUpstream, githubReleaseFile } from '../definition';

export const cloudNativePg = defineUpstream({
  name: 'cloudNativePg',
  id: 'cloudnative-pg',
  displayName: 'CloudNativePG',
  version: '1.29.1',
  urls: (version) => [githubReleaseFile('cloudnative-pg/cloudnative-pg', version, `cnpg-${version}.yaml`)],
  namespace: 'cnpg-system',
  apiGroups: ['postgresql.cnpg.io'],
  containers(version) {
    const image = `ghcr.io/cloudnative-pg/cloudnative-pg:${version}`;
    const variables = {
      OPERATOR_IMAGE_NAME: image,
      POSTGRES_IMAGE_NAME: 'ghcr.io/cloudnative-pg/postgresql:18.3-system-trixie',
      PGBOUNCER_IMAGE_NAME: 'ghcr.io/cloudnative-pg/pgbouncer:1.25.1',
    };
    const deployment = 'cnpg-controller-manager';
    return [
      { deployment, name: 'manager', image, variables, pullSecretVariable: 'PULL_SECRET_NAME', hasFixedUser: true },
    ];
  },
  hasPinnedDefaults: true,
  imagePatterns: { controller: /\bcloudnative-pg$/ },
  operands: [{ type: CNPG_CLUSTER, imageField: 'imageName' }],
  dataKinds: [{ type: CNPG_CLUSTER, storageClassField: 'spec.storage.storageClass' }],
  probe: { type: CNPG_CLUSTER, webhookPrefix: 'vcluster.', spec: { instances: 1, storage: { size: '1Gi' } } },
});
