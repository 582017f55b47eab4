/** Deleting one of these can take data with it. */
export const DATA_KINDS = [
  'CustomResourceDefinition',
  'PersistentVolumeClaim',
  'PersistentVolume',
  'Namespace',
] as const;
