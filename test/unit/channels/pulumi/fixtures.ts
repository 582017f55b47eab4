import { displayName } from '../../../../src/core/objects';

export const member = (apiVersion: string, kind: string, name: string, namespace?: string, rest: object = {}): any => ({
  object: { apiVersion, kind, metadata: { name, namespace }, ...rest },
  retain: false,
});
export const namesOf = (members: readonly any[]) => members.map(({ object }) => displayName(object));
export const served = (namespace: string, behaviour: object): any => ({
  kind: { type: { plural: 'platforms' }, ...behaviour },
  resource: { metadata: { name: 'main', namespace } },
});
