export interface ImageReference {
  /** With its registry. */
  readonly repository: string;
  readonly tag?: string;
  readonly digest?: string;
}

export function parseReference(reference: string): ImageReference {
  const [, repository = '', tag, digest] = /^(.*?)(?::([^:/@]+))?(?:@(.*))?$/s.exec(reference) ?? [];
  return { repository, tag, digest };
}

const DOCKER_HUB = 'docker.io';

/** Reads a reference as container runtimes do: `rabbitmq:4` is `library/rabbitmq:4` on Docker Hub. */
export function splitReference(image: string): { host: string; path: string } {
  const [, named = DOCKER_HUB, path = ''] = /^(?:(localhost|[^/]*[.:][^/]*)\/)?(.*)$/s.exec(image)!;
  const host = named === `index.${DOCKER_HUB}` ? DOCKER_HUB : named;
  return { host, path: host === DOCKER_HUB && !path.includes('/') ? `library/${path}` : path };
}
