import { expect, test } from '@jest/globals';
import { readFileSync } from 'node:fs';
import { diarist } from './run.js';

test('the stages are listed, and one is shown with its defaults', () => {
  expect(diarist(['stages']).stdout).toMatch(/^mfcc +features +Mel/m);
  expect(diarist(['stages', 'farthest-means']).stdout).toMatch(/^size +256 +Members/m);
});

test("the manual's page of stages is up to date", () => {
  expect(readFileSync(new URL('../../../docs/stages.md', import.meta.url), 'utf8')).toBe(
    diarist(['stages', '--markdown']).stdout,
  );
});
