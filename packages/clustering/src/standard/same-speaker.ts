import { intersection, quantile, row, type Tensor, type Timeline } from '@diarist/core';
import type { Problem } from './cluster-items.js';

/** No two clusters of uncalibrated embeddings are one speaker under this mean cosine. */
const LEAST_COSINE = 0.3;
/** Without a calibration, two voices are taken to have this share of the cosine between near neighbours. */
const STRANGERS = 0.4;
/** With keys and distances, one voice is taken to lie this far from the farthest rows to the near ones. */
const KIN = 0.8;
/** The most groups whose neighbours are looked at. */
const MOST_SAMPLED = 200;

/**
 * The mean similarity over which two clusters are taken for one speaker. `strictness` runs from 0, at the similarity of
 * two voices, to 1, at that of one.
 */
export function sameSpeakerLevel(problem: Problem, similarity: Tensor, strictness: number): number {
  const { items } = problem;
  const between = (different: number, same: number) => different + strictness * (same - different);
  if (items.calibration) return between(items.calibration.different, items.calibration.same);
  const { near, far } = extremes(problem, similarity);
  if ('metric' in items && items.metric === 'cosine') return Math.max(LEAST_COSINE, between(STRANGERS * near, near));
  // Keys and distances have no zero of their own. The margin keeps rounding from parting identical rows.
  return between(far, far + KIN * (near - far)) - 1e-5;
}

/** Prepares to tell whether two different groups are single rows that share audio, and are alike for that reason alone. */
export function sharesAudio({ items, groups }: Problem): (a: number, b: number) => boolean {
  const times: Timeline[] = groups.map((group) => (group.length === 1 ? items.times[group[0]] : []));
  const starts = times.map((own) => own.at(0)?.start ?? Infinity);
  const ends = times.map((own) => own.at(-1)?.end ?? -Infinity);
  return (a, b) => starts[a] < ends[b] && starts[b] < ends[a] && intersection(times[a], times[b]).length > 0;
}

/**
 * The median similarity of a group to one of its nearest others, and to its farthest. The rank of the near one grows with
 * their number, as chance likeness does.
 */
function extremes(problem: Problem, similarity: Tensor): { near: number; far: number } {
  const [count] = similarity.shape;
  const overlap = sharesAudio(problem);
  const [near, far]: number[][] = [[], []];
  for (let a = 0; a < count; a += Math.ceil(count / MOST_SAMPLED)) {
    const others = row(similarity, a)
      .filter((_, b) => b !== a && !overlap(a, b))
      .sort();
    if (others.length === 0) continue;
    near.push(others[others.length - Math.max(1, Math.round(Math.sqrt(others.length) / 4))]);
    far.push(others[0]);
  }
  return { near: quantile(near, 0.5), far: quantile(far, 0.5) };
}
