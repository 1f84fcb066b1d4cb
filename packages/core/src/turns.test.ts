import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { toTimeline, totalDuration } from './timeline.js';
import { withoutOverlap } from './turns.js';

const turn = (start: number, end: number, label: string) => ({ start, end, label });

test('a word within a turn is dropped, and overlapping ends meet in the middle', () => {
  expect(withoutOverlap([turn(0, 10, 'a'), turn(4, 5, 'b'), turn(8, 14, 'b')])).toEqual([
    turn(0, 9, 'a'),
    turn(9, 14, 'b'),
  ]);
});

test('without overlap the same time is covered, once, and by someone who spoke then', () => {
  const turns = fc.array(fc.tuple(fc.nat(30), fc.integer({ min: 1, max: 12 }), fc.constantFrom('a', 'b', 'c')));
  fc.assert(
    fc.property(turns, (drawn) => {
      const given = drawn.map(([start, length, label]) => turn(start, start + length, label));
      const flat = withoutOverlap(given);
      expect(toTimeline(flat)).toEqual(toTimeline(given));
      expect(totalDuration(flat)).toBe(totalDuration(toTimeline(given)));
      for (const { start, end, label } of flat)
        expect(given.some((own) => own.label === label && own.start <= start && own.end >= end)).toBe(true);
    }),
  );
});
