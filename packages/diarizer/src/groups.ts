import type { Context } from '@diarist/core';

/** The indices of some items that are taken to be one. */
export type Group = readonly number[];

/** Merges the groups of each stretch of so many among themselves, so that the time does not grow with their square. */
export async function mergeByStretches(
  groups: readonly Group[],
  size: number,
  merge: (stretch: readonly Group[]) => readonly Group[],
  context: Context,
): Promise<Group[]> {
  const merged: Group[] = [];
  for (let first = 0; first < groups.length; first += size) {
    merged.push(...merge(groups.slice(first, first + size)));
    await context.progress('linking', first / groups.length);
  }
  return merged;
}

/** For each item, the number of its group. */
export function groupNumbers(groups: readonly Group[]): Int32Array {
  const numbers = new Int32Array(groups.reduce((sum, { length }) => sum + length, 0));
  groups.forEach((group, number) => {
    for (const member of group) numbers[member] = number;
  });
  return numbers;
}
