import { takeRows } from '@diarist/core';
import { expect, test } from '@jest/globals';
import { itemsOf, labelsOf, voices } from '../../test/items.js';
import { graphAhc } from './graph-ahc.js';

const turns = (rows: number, speakers: number) => Array.from({ length: rows }, (_, i) => Math.floor(i / 5) % speakers);

test.each([
  [100, 1],
  [100, 2],
  [150, 5],
  [1200, 60],
  [10_000, 7],
])('%i rows give their %i speakers', async (rows, speakers) => {
  const who = turns(rows, speakers);
  expect(await labelsOf(graphAhc(), itemsOf(voices(who, 64)))).toEqual(who);
});

test('a crowd of short voices, alike in pairs, stays apart', async () => {
  const who = turns(900, 60);
  const points = voices(who, 64);
  const shared = voices(who.map((own) => 60 + (own >> 1)), 64).vectors.data; // prettier-ignore
  points.vectors.data.forEach((x, at) => (points.vectors.data[at] = x + shared[at]));
  expect(await labelsOf(graphAhc(), itemsOf(points))).toEqual(who);
});

test.each([1, 2, 3, 7])('a count of %i is met', async (count) => {
  const labels = await labelsOf(graphAhc(), itemsOf(voices(turns(90, 3), 64), { count: { min: count, max: count } }));
  expect(new Set(labels).size).toBe(count);
});

test('it takes no rows, one row and identical rows', async () => {
  for (const rows of [0, 1, 2, 40]) {
    const vectors = takeRows(voices([0]).vectors, new Int32Array(rows));
    expect(await labelsOf(graphAhc(), itemsOf({ vectors, metric: 'cosine' }))).toEqual(turns(rows, 1));
  }
});

test('voices that all change line half-way are linked by the columns that ignore the line', async () => {
  const who = turns(240, 3);
  const points = voices(who, 96);
  points.vectors.data.forEach((_, at) => {
    if (at % 96 >= 64) points.vectors.data[at] = at < 96 * 120 ? 2 : -2;
  });
  expect(new Set(await labelsOf(graphAhc(), itemsOf(points))).size).toBe(6);
  expect(await labelsOf(graphAhc(), itemsOf(points, { invariant: 64 }))).toEqual(who);
});

test('hours of one voice stay one', async () => {
  const who = turns(20_000, 1);
  expect(await labelsOf(graphAhc(), itemsOf(voices(who, 32), { invariant: 32 }))).toEqual(who);
});

/** The labels of two voices who take turns, when a network hears that share of their changes. */
function hinted(rows: number, apart: number, options: { threshold: number; hints?: number }) {
  const who = turns(rows, 2);
  const softLinks = who.slice(1).flatMap((own, b) => (own === who[b] ? [] : [{ a: b + 1, b, same: 1 - apart, apart }]));
  return labelsOf(graphAhc(options), itemsOf(voices(who, 64), { softLinks }));
}

test('hints part what they nearly always tell apart, and do not join unlike voices', async () => {
  expect(await hinted(100, 0.5, { threshold: -3, hints: 10 })).toEqual(turns(100, 1));
  expect(await hinted(100, 1, { threshold: -3, hints: 10 })).toEqual(turns(100, 2));
  expect(await hinted(100, 0, { threshold: 0.2, hints: 10 })).toEqual(turns(100, 2));
});

test('hints join what is nearly one voice, and more readily if it is short', async () => {
  const partedFrom = async (rows: number, apart: number) => {
    let [low, high] = [-6, 0.2];
    while (high - low > 1e-3) {
      const threshold = (low + high) / 2;
      if ((await hinted(rows, apart, { threshold })).includes(1)) high = threshold;
      else low = threshold;
    }
    return high;
  };
  const gainOf = async (rows: number) => (await partedFrom(rows, 0)) - (await partedFrom(rows, 0.5));
  const [short, long] = [await gainOf(40), await gainOf(300)];
  expect(short).toBeGreaterThan(0.05);
  expect(short).toBeLessThan(0.2);
  expect(long).toBeGreaterThan(0);
  expect(long).toBeLessThan(short / 2);
});
