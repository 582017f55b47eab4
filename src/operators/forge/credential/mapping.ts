import { createHash } from 'node:crypto';
import type { JsonObject } from '../../../core/json';
import { CREDENTIAL } from '../declarations';
import { Opaque } from '../sync/fields';
import { lookUp, organizationId } from '../sync/lookup';
import type { Mapping } from '../sync/mapping';
import { hidesInputs, showsInputs, typedInputs } from './inputs';
import type { Credential } from './schema';

export const credentialMapping: Mapping<Credential> = {
  type: CREDENTIAL,
  collection: 'credentials',
  references: (spec) => ({ organizations: [spec.organization] }),
  async desire({ api, resource: { metadata, spec, status }, current, secret }) {
    const values = new Map(Object.entries(spec.inputs ?? {}));
    const versions = [String(metadata.generation)];
    for (const { name, valueFrom } of spec.inputsFrom ?? []) {
      const { value, version } = await secret(valueFrom.name, valueFrom.key);
      values.set(name, value);
      versions.push(version);
    }
    const organization = await organizationId(api, spec.organization);
    const type = await lookUp(api, 'credential_types', spec.credentialType, { linked: [current?.credential_type] });
    const inputs = typedInputs(values, type);
    const scope = { organization, credential_type: type.id };
    return {
      scope,
      fields: {
        ...scope,
        inputs: new Opaque(
          inputs,
          (row) =>
            showsInputs(row.inputs, inputs) &&
            (!hidesInputs(row.inputs) || status?.secretsHash === inputsVersion(versions, row)),
        ),
      },
      status: (row) => ({
        credentialTypeId: type.id,
        secretsHash: inputsVersion(versions, row),
      }),
    };
  },
};

/** Secret inputs cannot be read back, so they are sent again when a source changes or someone edits the credential. */
function inputsVersion(sourceVersions: readonly string[], credential: JsonObject): string {
  const versions = JSON.stringify([sourceVersions, credential.id, credential.modified]);
  return createHash('sha256').update(versions).digest('base64url').slice(0, 16);
}
