import { z } from 'zod';
import { UserError } from '../../core/errors';
import { isJsonObject } from '../../core/json';
import { isOlderCsv } from '../../core/versions';
import { parseDocuments, type SourceText } from '../../yaml/parse';
import type { OlmBundle } from './bundle';

const entrySchema = z.looseObject({
  name: z.string(),
  replaces: z.string().optional(),
  skips: z.array(z.string()).optional(),
  skipRange: z.string().optional(),
});

const documentSchema = z.looseObject({
  schema: z.string(),
  name: z.string().optional(),
  package: z.string().optional(),
});

const channelSchema = documentSchema.extend({ entries: z.array(entrySchema).optional() });

type ChannelEntry = z.infer<typeof entrySchema>;

/** One document of a file-based catalog. */
export type CatalogDocument = z.infer<typeof documentSchema>;

export function readCatalog(source: SourceText): CatalogDocument[] {
  return parseDocuments(source).flatMap((document, index) => {
    if (document === null) return [];
    const isChannel = isJsonObject(document) && document.schema === 'olm.channel';
    const [issue] = (isChannel ? channelSchema : documentSchema).safeParse(document).error?.issues ?? [];
    if (!issue) return document as CatalogDocument;
    const fault = [issue.path.join('.'), issue.message].filter(Boolean).join(': ');
    throw new UserError(`${source.name}: document ${index + 1} is not part of a file-based catalog: ${fault}`);
  });
}

/** The earlier catalog with this bundle added as the head of each of its channels. All else in it is kept. */
export function catalogWith(earlier: readonly CatalogDocument[], bundle: OlmBundle, image?: string): CatalogDocument[] {
  const find = (schema: string, name: string): CatalogDocument | undefined =>
    earlier.find(
      (document) =>
        document.schema === schema && document.name === name && (document.package ?? name) === bundle.package,
    );
  const changed: CatalogDocument[] = [
    {
      schema: 'olm.package',
      name: bundle.package,
      // An existing default channel is kept, so that users who chose no channel are not moved.
      defaultChannel: bundle.channels[0],
      ...find('olm.package', bundle.package),
      description: bundle.csv.metadata.annotations!.description,
    },
    ...bundle.channels.map((name) => ({
      schema: 'olm.channel',
      package: bundle.package,
      name,
      entries: entriesWith((find('olm.channel', name)?.entries ?? []) as ChannelEntry[], bundle, name),
    })),
    bundleDocument(bundle, image),
  ];
  const replaced = new Set(changed.map(({ schema, name }) => find(schema, name!)));
  return [...changed, ...earlier.filter((document) => !replaced.has(document))];
}

function entriesWith(entries: readonly ChannelEntry[], { csv }: OlmBundle, channel: string): ChannelEntry[] {
  const { name } = csv.metadata;
  if (entries.some((entry) => entry.name === name)) return [...entries];
  const head = entries.find(
    (entry) => !entries.some(({ replaces, skips = [] }) => [replaces, ...skips].includes(entry.name)),
  );
  if (!head) return [{ name }];
  if (isOlderCsv(name, head.name)) {
    throw new UserError(
      `${name} is older than ${head.name}, the head of channel ${channel}; put it in another --channel`,
    );
  }
  // Every release reads what earlier ones stored, so an upgrade may skip versions.
  return [...entries, { name, replaces: head.name, skipRange: `<${csv.spec.version}` }];
}

function bundleDocument({ package: packageName, csv, objects }: OlmBundle, image: string | undefined): CatalogDocument {
  const {
    customresourcedefinitions,
    relatedImages = [],
    description,
    displayName,
    installModes,
    keywords,
    minKubeVersion,
    provider,
    version,
  } = csv.spec;
  const apis = customresourcedefinitions!.owned!.map(({ name, kind, version }) => ({
    type: 'olm.gvk',
    value: { group: name.slice(name.indexOf('.') + 1), kind, version },
  }));
  const listing = { description, displayName, installModes, keywords, minKubeVersion, provider };
  // With no image to fetch them from, the catalog carries the manifests itself.
  const content = image
    ? [
        {
          type: 'olm.csv.metadata',
          value: { ...listing, annotations: csv.metadata.annotations, crdDescriptions: customresourcedefinitions },
        },
      ]
    : objects.map((object) => ({
        type: 'olm.bundle.object',
        value: { data: Buffer.from(JSON.stringify(object)).toString('base64') },
      }));
  return {
    schema: 'olm.bundle',
    package: packageName,
    name: csv.metadata.name,
    image: image ?? '',
    properties: [{ type: 'olm.package', value: { packageName, version } }, ...apis, ...content],
    relatedImages: image ? [{ name: 'bundle', image }, ...relatedImages] : relatedImages,
  };
}
