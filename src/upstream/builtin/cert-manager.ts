import { ISSUER } from '../../core/foreign-types';
import { defineUpstream, githubReleaseFile, type OperatorContainer } from '../definition';

const SELECTABLE_FIELDS = '/spec/versions/0/selectableFields';

export const certManager = defineUpstream({
  name: 'certManager',
  id: 'cert-manager',
  displayName: 'cert-manager',
  version: '1.20.2',
  urls: (version) => [githubReleaseFile('cert-manager/cert-manager', version, 'cert-manager.yaml')],
  namespace: 'cert-manager',
  apiGroups: ['cert-manager.io'],
  containers(version) {
    const image = (part: string): string => `quay.io/jetstack/cert-manager-${part}:v${version}`;
    const container = (part: string): OperatorContainer => ({
      deployment: `cert-manager-${part}`,
      name: `cert-manager-${part}`,
      image: image(part),
    });
    const flag = { name: '--acme-http01-solver-image', index: 3, image: image('acmesolver') };
    return [
      { ...container('controller'), deployment: 'cert-manager', flag },
      container('cainjector'),
      container('webhook'),
    ];
  },
  imagePatterns: {
    controller: /\bcert-manager-controller$|(^|\/|jetstack-)cert-manager(-rhel\d+)?$/,
    helpers: /\b(cert-manager-webhook|cainjector)$/,
  },
  probe: { type: ISSUER, webhookPrefix: 'webhook.cert-manager.io', spec: { selfSigned: {} } },
  optionalPatches: {
    gatewayApi: [
      {
        target: { kind: 'Deployment', name: 'cert-manager' },
        json: [{ op: 'add', path: '/spec/template/spec/containers/0/args/-', value: '--enable-gateway-api' }],
      },
    ],
  },
  oldKubernetes: {
    below: '1.30',
    patches: [
      {
        target: { kind: 'CustomResourceDefinition' },
        // Adding first lets the removal succeed where the field is absent.
        json: [
          { op: 'add', path: SELECTABLE_FIELDS, value: [] },
          { op: 'remove', path: SELECTABLE_FIELDS },
        ],
      },
    ],
    warning:
      'selectableFields is removed from its CRDs, which the API server would refuse. ' +
      'That lets it install, but its makers may not support this pair: pin an older version or upgrade the cluster',
  },
});
