import type { Pair } from './prepare/pair.js';

/** Numbers by name. */
export type Values = Readonly<Record<string, number>>;

/** A metric gives components that add up over recordings, and a last step that turns any sum of them into scores. */
export interface Metric {
  /** The scores that intervals and tests are computed for. */
  readonly headlines: readonly string[];
  measure(pair: Pair): Values;
  summarize(components: Values): Values;
}

/** The sums, name by name. */
export function addUp(items: Iterable<Values>): Values {
  const sums: Record<string, number> = {};
  for (const item of items) for (const name in item) sums[name] = (name in sums ? sums[name] : 0) + item[name];
  return sums;
}

/** An error over its total. With nothing to find it is 1 if there is any error, and otherwise 0. */
export function errorRate(error: number, total: number): number {
  return total > 0 ? error / total : Number(error > 0);
}

/** Seconds without the noise of floating-point sums, so that no error is exactly 0. */
export function tidy(seconds: number): number {
  return Math.max(0, Math.round(seconds * 1e7) / 1e7);
}
