import { expect, test } from '@jest/globals';
import { relabel } from './relabel.js';

const turn = (start: number, end: number, label: string) => ({ start, end, label });

test('details follow their label', () => {
  const labels = { a: { embedding: [1] }, gone: { embedding: [2] } };
  expect(relabel({ id: 'x', segments: [turn(0, 1, 'a')], labels }, () => 'alice')).toEqual({
    id: 'x',
    segments: [turn(0, 1, 'alice')],
    labels: { alice: { embedding: [1] } },
  });
});
