import { expect, test } from '@jest/globals';
import { readdirSync, readFileSync, renameSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../../io/test/signals.js';
import { digest } from './digest.js';
import { openStore } from './store.js';

const { folder, save } = scratchFolder();

test('an entry that is cut short, altered or under another name is a miss', () => {
  const store = openStore({ folder: join(folder, 'a') });
  const [key, other] = [digest(1), digest(2)];
  const path = join(folder, 'a/entries', key);
  store.set(key, { data: Float32Array.of(1, 2) });
  expect(store.get(key)).toEqual({ data: Float32Array.of(1, 2) });
  const whole = readFileSync(path);
  for (const damaged of [whole.subarray(0, -1), whole.with(whole.length - 4, 9), Buffer.alloc(0)]) {
    writeFileSync(path, damaged);
    expect(store.get(key)).toBeUndefined();
  }
  writeFileSync(path, whole);
  renameSync(path, join(folder, 'a/entries', other));
  expect(store.get(other)).toBeUndefined();
});

test('it stays within its size, keeps what is in use, and removes no file of the user', () => {
  const entries = join(folder, 'b/entries');
  save('b/entries/thesis.tex', 'x'.repeat(10));
  utimesSync(join(entries, 'thesis.tex'), 1, 1);
  const store = openStore({ folder: join(folder, 'b'), mebibytes: 1 });
  for (let i = 0; i < 30; i++) {
    store.set(digest(i), new Uint8Array(100_000));
    utimesSync(join(entries, digest(i)), 100 + i, 100 + i);
    expect(store.get(digest(0))).toBeDefined();
  }
  const sizes = readdirSync(entries).map((name) => statSync(join(entries, name)).size);
  expect([sizes.length, sizes.reduce((a, b) => a + b) <= 2 ** 20, sizes.includes(10)]).toEqual([11, true, true]);
});

test('one that cannot be written to warns once', () => {
  const warnings: string[] = [];
  const store = openStore({ folder: save('a-file', '') }, (message) => warnings.push(message));
  for (const key of [digest(1), digest(2)]) store.set(key, 1);
  expect([warnings.length, store.get(digest(1))]).toEqual([1, undefined]);
});
