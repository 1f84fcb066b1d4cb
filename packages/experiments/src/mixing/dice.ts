import { seededRandom } from '@diarist/core';

/** Seeded draws. */
export interface Dice {
  /** From 0 up to 1. */
  readonly random: () => number;
  between(low: number, high: number): number;
  /** A whole number from `low` to `high`, both included. */
  count(low: number, high: number): number;
  chance(share: number): boolean;
  /** One of the items, in proportion to `weightOf`, or evenly. */
  pick<T>(items: readonly T[], weightOf?: (item: T) => number): T;
}

/** Dice from a seed. */
export function createDice(seed: number): Dice {
  const random = seededRandom(seed);
  return {
    random,
    between: (low, high) => low + (high - low) * random(),
    count: (low, high) => low + Math.floor((high - low + 1) * random()),
    chance: (share) => random() < share,
    pick(items, weightOf = () => 1) {
      let left = random() * items.reduce((sum, item) => sum + weightOf(item), 0);
      return items.find((item) => (left -= weightOf(item)) < 0) ?? items[0];
    },
  };
}
