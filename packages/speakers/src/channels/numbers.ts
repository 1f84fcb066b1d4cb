/** At most so many of the items, evenly spread. */
export function thin<T>(items: readonly T[], most: number): T[] {
  const count = Math.min(most, items.length);
  return Array.from({ length: count }, (_, i) => items[Math.floor((i * items.length) / count)]);
}

/** The ratio of powers that some decibels stand for. */
export const fromDecibels = (decibels: number) => 10 ** (decibels / 10);
