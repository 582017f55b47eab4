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
