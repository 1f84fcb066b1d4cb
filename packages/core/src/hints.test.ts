import { expect, test } from '@jest/globals';
import { weighHints } from './hints.js';

test('two labels count as one voice where a window has them in one channel, and as two across channels', () => {
  const turns = [
    { start: 0, end: 4, label: 'a' },
    { start: 4, end: 6, label: 'b' },
    { start: 6, end: 9, label: 'c' },
    { start: 50, end: 60, label: 'd' },
  ];
  expect(weighHints([[[{ start: 0, end: 6 }], [{ start: 6, end: 10 }]]], turns)).toEqual([
    { labels: ['a', 'b'], same: 1, apart: 0 },
    { labels: ['a', 'c'], same: 0, apart: 1.5 },
    { labels: ['b', 'c'], same: 0, apart: 1 },
  ]);
});
