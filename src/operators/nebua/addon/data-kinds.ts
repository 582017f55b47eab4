/** Deleting one of these can take data with it. */
export const DATA_KINDS = [
  'CustomResourceDefinition',
  'PersistentVolumeClaim',
  'PersistentVolume',
  'Namespace',
] as const;

/** In `prune.dataKinds`, it stands for every custom resource that may hold data. */
export const CUSTOM_RESOURCE = 'CustomResource';
