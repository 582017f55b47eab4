import { isJsonObject } from '../../../core/json';
import { suggestion } from '../../../core/suggest';
import type { Row } from '../backend/api';
import { ENCRYPTED } from '../sync/fields';
import { SyncRefusal } from '../sync/refusal';

interface InputField {
  id: string;
  type?: 'string' | 'boolean';
  choices?: string[];
}

type Inputs = Record<string, string | boolean>;

/** Gives each value the type that the credential type declares. No message quotes a value. */
export function typedInputs(values: ReadonlyMap<string, string>, credentialType: Row): Inputs {
  const { fields = [] } = credentialType.inputs as { fields?: InputField[] };
  const typed = [...values].map(([id, value]) => {
    const field = fields.find((declared) => declared.id === id);
    if (field) return [id, typedValue(value, field)] as const;
    const hint = suggestion(
      id,
      fields.map((declared) => declared.id),
    );
    throw new SyncRefusal(
      'ResolveError',
      `The credential type "${String(credentialType.name)}" has no input "${id}"; ${hint}`,
    );
  });
  return Object.fromEntries(typed);
}

function typedValue(value: string, { id, type, choices }: InputField): string | boolean {
  const allowed = type === 'boolean' ? ['true', 'false'] : choices;
  if (!allowed) return value;
  // Forge puts the first choice in place of an empty one.
  const word = type === 'boolean' ? value.trim().toLowerCase() : value.trim() || allowed[0]!;
  if (!allowed.includes(word))
    throw new SyncRefusal('ResolveError', `Set the input "${id}" to one of: ${allowed.join(', ')}.`);
  return type === 'boolean' ? word === 'true' : word;
}

/** Whether Forge holds these inputs and no others, as far as it lets them be read. */
export function showsInputs(held: unknown, wanted: Inputs): boolean {
  return (
    isJsonObject(held) &&
    Object.keys(held).length === Object.keys(wanted).length &&
    Object.entries(wanted).every(([id, value]) => held[id] === value || held[id] === ENCRYPTED)
  );
}

/** Whether Forge holds an input that cannot be read back. */
export function hidesInputs(held: unknown): boolean {
  return isJsonObject(held) && Object.values(held).includes(ENCRYPTED);
}
