import { expect, test } from '@jest/globals';
import { lstatSync, readdirSync, readFileSync, statSync, symlinkSync, chmodSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../test/signals.js';
import { writeWhole } from './write-file.js';

const { folder, save } = scratchFolder();

test('a write that fails leaves the old file and nothing else', () => {
  const path = save('failing/out.rttm', 'old');
  expect(() => {
    writeWhole(path, Symbol() as never);
  }).toThrow(path);
  expect([readdirSync(join(folder, 'failing')), readFileSync(path, 'utf8')]).toEqual([['out.rttm'], 'old']);
});

test('a link stays a link, and a private file private', () => {
  const [target, link] = [save('target', 'old'), join(folder, 'link')];
  chmodSync(target, 0o600);
  symlinkSync(target, link);
  writeWhole(link, 'new');
  expect([lstatSync(link).isSymbolicLink(), statSync(target).mode & 0o777, readFileSync(target, 'utf8')]).toEqual([
    true,
    0o600,
    'new',
  ]);
});
