import { lookUp } from '../../../../../src/operators/forge/sync/lookup';
import { ForgeDouble } from '../../../../support/forge/double';
import { inProcess } from '../../../../support/forge/in-process';

describe('a reference', () => {
  const double = new ForgeDouble();
  const [a, b, c] = [...'abc'].map((name) => double.create('organizations', { name }).id);
  const inventory = (name: string, organization: number) => double.create('inventories', { name, organization }).id;
  const [inA, inB, onlyInB, plusses] = [inventory('x', a), inventory('x', b), inventory('y', b), inventory('C++b', a)];
  const idOf = async (name: string, scope = {}) => (await lookUp(inProcess(double), 'inventories', name, scope)).id;

  test('is looked up in its own organisation', async () => {
    expect([await idOf('x', { organization: a, linked: [inB] }), await idOf('x', { organization: b })]).toEqual([
      inA,
      inB,
    ]);
    await expect(idOf('y', { organization: a })).rejects.toThrow('write "y++ORGANIZATION"');
  });

  test('leaves it only when qualified, already linked, or given no organisation', async () => {
    expect(await idOf('x++b', { organization: a })).toBe(inB);
    expect(await idOf('C++b', { organization: a })).toBe(plusses);
    expect(await idOf('x', { organization: c, linked: [inB] })).toBe(inB);
    expect(await idOf('y')).toBe(onlyInB);
    await expect(idOf('x')).rejects.toThrow(`more than one inventory named "x" (ids ${inA}, ${inB})`);
  });
});
