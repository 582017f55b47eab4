import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { applyChanges, changesFor } from '../../../../src/channels/gitops/write';
import { scratch } from '../../../support/scratch';

const changes = (folder: string, files: Record<string, string>) =>
  changesFor(folder, new Map(Object.entries(files)), []);
const write = (folder: string, files: Record<string, string>) => applyChanges(folder, changes(folder, files));
const listing = (folder: string) => readdirSync(folder, { recursive: true }).sort();

test('stale files and their empty folders go, and files of others stay', () => {
  const folder = scratch({ 'b/mine.yaml': 'mine' });
  write(folder, { 'a/deep/old.yaml': '1', 'b/old.yaml': '2', 'kept.yaml': '3' });
  write(folder, { 'kept.yaml': '4' });
  expect(listing(folder)).toEqual(['.keelson', 'b', 'b/mine.yaml', 'kept.yaml']);
  expect(readFileSync(join(folder, 'kept.yaml'), 'utf8')).toBe('4');
  expect(changes(folder, { 'kept.yaml': '4' })).toEqual([]);
});

test("someone else's file is not overwritten, and nothing is written", () => {
  const folder = scratch({ 'b.yaml': 'mine' });
  expect(() => write(folder, { 'a.yaml': '1', 'b.yaml': '2' })).toThrow(/did not write them[^]*b\.yaml/);
  expect(listing(folder)).toEqual(['b.yaml']);
});

test('neither a link nor a damaged record leads outside the tree', () => {
  const [outside, linked] = [scratch({ 'a.yaml': 'mine' }), scratch()];
  symlinkSync(outside, join(linked, 'units'));
  expect(() => write(linked, { 'units/b.yaml': '1' })).toThrow('in the way');

  const record = JSON.stringify({ format: 1, upstream: [], files: ['../mine.yaml'] });
  const parent = scratch({ 'mine.yaml': 'mine', 'tree/.keelson': record });
  expect(() => write(join(parent, 'tree'), {})).toThrow('damaged');
  expect([listing(outside), existsSync(join(parent, 'mine.yaml'))]).toEqual([['a.yaml'], true]);
});

test('a run that was interrupted is finished by the next', () => {
  const folder = scratch();
  write(folder, { 'old.yaml': '1' });
  const planned = changes(folder, { 'a.yaml': '1', 'b/c.yaml': '1' });
  mkdirSync(join(folder, 'b/c.yaml/blocker'), { recursive: true });
  expect(() => applyChanges(folder, planned)).toThrow();
  rmSync(join(folder, 'b'), { recursive: true });
  write(folder, { 'z.yaml': '1' });
  expect(listing(folder)).toEqual(['.keelson', 'z.yaml']);
});

test('a checkout with CRLF is current', () => {
  const folder = scratch();
  write(folder, { 'a.yaml': 'a\nb\n' });
  for (const file of ['a.yaml', '.keelson'].map((name) => join(folder, name))) {
    writeFileSync(file, readFileSync(file, 'utf8').replaceAll('\n', '\r\n'));
  }
  expect(changes(folder, { 'a.yaml': 'a\nb\n' })).toEqual([]);
});
