import type { Items } from '@diarist/core';
import { spaceOf } from '../standard/space.js';
import { linkNeighbours } from './neighbours.js';
import { sequenceOf } from './sequence.js';

/** The share of sliding windows that are earlier ones played again, as in a loop. Up to a quarter counts as none. */
export function repeatedShare(items: Items): number {
  const sequence = { ...sequenceOf(items), lengths: items.weights };
  const { links, repeats } = linkNeighbours(spaceOf(items), [...items.times.keys()], sequence, 0);
  return repeats.length / Math.max(1, repeats.length + new Set(links).size);
}
