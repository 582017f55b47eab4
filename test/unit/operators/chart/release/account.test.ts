import { HelmError } from '../../../../../src/operators/chart/helm';
import { explainDenial } from '../../../../../src/operators/chart/release/account';

const denial = (where: string) =>
  new HelmError(
    `error calling lookup: things "a" is forbidden: User "system:serviceaccount:team:helm" cannot get resource "things" in API group "" ${where}`,
  );
const explain = (error: HelmError, namespaced = true) =>
  explainDenial({ type: { namespaced } } as any, { name: 'app', namespace: 'team' }, error);

test.each(['at the cluster scope', 'in the namespace "other"'])('a denial %s names the way forward', (where) => {
  const error = denial(where);
  expect(explain(error).message).toMatch(/nothing outside team\. Only a cluster-scoped kind can/);
  expect(explain(error, false)).toBe(error);
});

test("a denial in the release's own namespace is tried again", () => {
  const error = denial('in the namespace "team"');
  expect(explain(error)).toBe(error);
  expect(error.lasting).toBe(false);
});
