import { typedInputs } from '../../../../../src/operators/forge/credential/inputs';
import { CREDENTIAL_TYPES } from '../../../../support/forge/credentials';

describe('credential inputs', () => {
  const typed = (type: string, values: object) =>
    typedInputs(new Map(Object.entries(values)), {
      id: 1,
      ...CREDENTIAL_TYPES.find(({ name }) => name.startsWith(type)),
    });

  test('take their declared types, and text stays untrimmed', () => {
    expect(typed('Network', { authorize: 'True\n', password: 'true\n' })).toEqual({
      authorize: true,
      password: 'true\n',
    });
    expect(typed('HashiCorp', { api_version: '' })).toEqual({ api_version: 'v1' });
  });

  test('are refused without their value being quoted', () => {
    expect(() => typed('Network', { authorize: 'hunter2' })).toThrow(
      /^Set the input "authorize" to one of: true, false\.$/,
    );
    expect(() => typed('Machine', { pasword: 'hunter2' })).toThrow(/no input "pasword"; did you mean "password"\?$/);
  });
});
