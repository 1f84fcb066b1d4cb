import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import {
  crop,
  difference,
  extent,
  gaps,
  intersection,
  toTimeline,
  totalDuration,
  union,
  type Segment,
} from './timeline.js';

const segments = fc.array(fc.tuple(fc.nat(30), fc.nat(8)).map(([start, length]) => ({ start, end: start + length })));
const cells = (list: readonly Segment[]) =>
  Array.from({ length: 40 }, (_, t) => list.some(({ start, end }) => start <= t && t < end));
const isTimeline = (list: readonly Segment[]) =>
  list.every(({ start, end }, i) => end > start && (i === 0 || start > list[i - 1].end));

test.each([
  ['union', union, (a: boolean, b: boolean) => a || b],
  ['intersection', intersection, (a: boolean, b: boolean) => a && b],
  ['difference', difference, (a: boolean, b: boolean) => a && !b],
])('%s is the same operation on each second, and gives a timeline', (_, operate, combine) => {
  fc.assert(
    fc.property(segments, segments, (a, b) => {
      const result = operate(toTimeline(a), toTimeline(b));
      expect(cells(result)).toEqual(cells(a).map((inA, t) => combine(inA, cells(b)[t])));
      expect(isTimeline(result)).toBe(true);
    }),
  );
});

test('a timeline and its gaps fill its extent', () => {
  fc.assert(
    fc.property(
      segments.map((list) => toTimeline(list)),
      (timeline) => {
        expect(totalDuration(timeline) + totalDuration(gaps(timeline))).toBe(totalDuration([extent(timeline)]));
      },
    ),
  );
});

test('gaps up to a given length are filled', () => {
  const list = [
    { start: 0, end: 1 },
    { start: 1.5, end: 2 },
    { start: 3, end: 4 },
  ];
  expect(toTimeline(list, 0.5)).toEqual([{ start: 0, end: 2 }, list[2]]);
});

test('cropping keeps labels', () => {
  expect(
    crop(
      [{ start: 0, end: 9, label: 'a' }],
      [
        { start: 1, end: 2 },
        { start: 8, end: 12 },
      ],
    ),
  ).toEqual([
    { start: 1, end: 2, label: 'a' },
    { start: 8, end: 9, label: 'a' },
  ]);
});
