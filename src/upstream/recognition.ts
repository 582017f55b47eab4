import { parseReference } from '../core/image-reference';
import type { UpstreamName } from './catalog';

interface KnownImages {
  /** The program that does the work. */
  readonly controller: RegExp;
  /** Those that only assist it. */
  readonly helpers?: RegExp;
}

/**
 * How the repositories of each operator's images end, as its makers, Bitnami and Red Hat publish them. A mirror may
 * put anything in front, with a slash or a hyphen.
 */
const IMAGES: Readonly<Record<UpstreamName, KnownImages>> = {
  certManager: {
    controller: /\bcert-manager-controller$|(^|\/|jetstack-)cert-manager(-rhel\d+)?$/,
    helpers: /\b(cert-manager-webhook|cainjector)$/,
  },
  cloudNativePg: { controller: /\bcloudnative-pg$/ },
  rabbitMq: { controller: /\brabbitmq(operator)?[/-]cluster-operator$/ },
  rabbitMqTopology: { controller: /\bmessaging-topology-operator$/ },
  keycloak: { controller: /\bkeycloak(-rhel\d+)?-operator$/ },
};

/** The part that an image plays in an upstream operator, if any. */
export function roleOfImage(name: UpstreamName, image: string): 'controller' | 'helper' | undefined {
  const { repository } = parseReference(image);
  const { controller, helpers } = IMAGES[name];
  if (controller.test(repository)) return 'controller';
  return helpers?.test(repository) ? 'helper' : undefined;
}
