import { seededRandom } from '@diarist/core';
import type { Metric, Values } from '../metric.js';

/** How recordings are drawn. */
export interface ResampleOptions {
  /** By default 2,000. */
  readonly draws?: number;
  /** The confidence of an interval. By default 0.95. */
  readonly level?: number;
  readonly seed?: number;
}

/** A confidence interval. */
export interface Interval {
  readonly low: number;
  readonly high: number;
}

/** How a score differs between two systems on the same recordings. The interval is that of the difference. */
export interface PairedTest extends Interval {
  readonly score: number;
  readonly baseline: number;
  /** The score less the baseline's. */
  readonly difference: number;
  /** The two-sided chance of so large a difference if the systems were interchangeable. */
  readonly p: number;
}

/** The options with their defaults. */
export function resampling({ draws = 2000, level = 0.95, seed = 0 }: ResampleOptions = {}): Required<ResampleOptions> {
  if (!(Number.isInteger(draws) && draws > 0 && level > 0 && level < 1))
    throw new RangeError('Resampling needs a whole number of draws, and a level between 0 and 1.');
  return { draws, level, seed };
}

/** A percentile bootstrap over recordings, for each of a metric's headline scores. */
export function bootstrap(
  metric: Metric,
  recordings: readonly Values[],
  options?: ResampleOptions,
): Record<string, Interval> {
  const pool = pooler(metric, recordings);
  return intervals(metric, recordings.length, pool, resampling(options));
}

/**
 * A paired permutation test of the pooled scores, which swaps the two systems' results on random recordings; on all
 * subsets, where there are no more of those than draws. With it comes a paired bootstrap interval.
 */
export function pairedTest(
  metric: Metric,
  system: readonly Values[],
  baseline: readonly Values[],
  options?: ResampleOptions,
): Record<string, PairedTest> {
  const { draws, seed } = resampling(options);
  const count = system.length;
  // In the second, the two systems have changed places.
  const [pool, opposite] = [pooler(metric, [...system, ...baseline]), pooler(metric, [...baseline, ...system])];
  const drawn = new Int32Array(count);
  const gap = (picks: Int32Array) => {
    const gaps = pool(picks);
    const theirs = opposite(picks);
    for (let i = 0; i < gaps.length; i++) gaps[i] -= theirs[i];
    return gaps;
  };

  const own = new Int32Array(count).map((_, i) => i);
  const observed = [...gap(own)];
  const exact = 2 ** count <= draws;
  const random = seededRandom(seed);
  // Random draws count the observed assignment too, so that p is never 0.
  const extreme = observed.map(() => Number(!exact));
  for (let draw = 0; draw < (exact ? 2 ** count : draws); draw++) {
    for (let i = 0; i < count; i++) drawn[i] = i + count * (exact ? (draw >> i) & 1 : 1 - Math.floor(2 * random()));
    const gaps = gap(drawn);
    for (let i = 0; i < gaps.length; i++) if (Math.abs(gaps[i]) >= Math.abs(observed[i]) - 1e-12) extreme[i]++;
  }
  const ranges = intervals(metric, count, gap, resampling(options));
  const [scores, baselines] = [pool(own), opposite(own)];
  const trials = exact ? 2 ** count : draws + 1;
  return Object.fromEntries(
    metric.headlines.map((name, i) => [
      name,
      { score: scores[i], baseline: baselines[i], difference: observed[i], ...ranges[name], p: extreme[i] / trials },
    ]),
  );
}

/** Makes a function from a choice of recordings, with repeats, to their pooled headline scores, which are valid until its next call. */
function pooler(metric: Metric, recordings: readonly Values[]): (picks: Int32Array) => Float64Array {
  const names = [...new Set(recordings.flatMap((components) => Object.keys(components)))];
  const places = new Map(names.map((name, i) => [name, i]));
  const keys = recordings.map((components) =>
    Int32Array.from(Object.keys(components), (name) => places.get(name) ?? 0),
  );
  const values = recordings.map((components) => Float64Array.from(Object.values(components)));
  // These serve every draw, since making them anew would take longer than the sums do.
  const sums = new Float64Array(names.length);
  const components: Record<string, number> = Object.fromEntries(names.map((name) => [name, 0]));
  const { headlines } = metric;
  const pooled = new Float64Array(headlines.length);
  return (picks) => {
    for (let p = 0; p < picks.length; p++) {
      const own = keys[picks[p]];
      const amounts = values[picks[p]];
      for (let i = 0; i < own.length; i++) sums[own[i]] += amounts[i];
    }
    for (let i = 0; i < names.length; sums[i++] = 0) components[names[i]] = sums[i];
    const scores = metric.summarize(components);
    for (let i = 0; i < pooled.length; i++) pooled[i] = scores[headlines[i]];
    return pooled;
  };
}

function intervals(
  metric: Metric,
  count: number,
  statistic: (picks: Int32Array) => Float64Array,
  { draws, level, seed }: Required<ResampleOptions>,
) {
  const random = seededRandom(seed);
  const picks = new Int32Array(count);
  const samples = metric.headlines.map(() => new Float64Array(draws));
  for (let draw = 0; draw < draws; draw++) {
    for (let i = 0; i < count; i++) picks[i] = Math.floor(random() * count);
    const scores = statistic(picks);
    for (let i = 0; i < scores.length; i++) samples[i][draw] = scores[i];
  }
  const tail = Math.floor(((1 - level) / 2) * draws);
  return Object.fromEntries(
    metric.headlines.map((name, i): [string, Interval] => {
      const sorted = samples[i].sort();
      return [name, { low: sorted[tail], high: sorted[draws - 1 - tail] }];
    }),
  );
}
