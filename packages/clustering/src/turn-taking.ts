import { dot, type Seconds } from '@diarist/core';

/** Two speakers take turns as far as they speak within the same stretches of this many seconds. */
const STRETCH = 20;

/** The root of each stretch's share of a speaker's speech, given moments of it, which by default weigh the same. */
export function presenceOf(times: readonly Seconds[], weights?: readonly number[]): Float32Array {
  const stretches = times.map((time) => Math.max(0, Math.floor(time / STRETCH)));
  const shares = new Float32Array(stretches.reduce((a, b) => Math.max(a, b), 0) + 1);
  stretches.forEach((stretch, i) => (shares[stretch] += weights?.[i] ?? 1));
  const total = shares.reduce((a, b) => a + b) || 1;
  return shares.map((share) => Math.sqrt(share / total));
}

/** How far two speakers take turns, from 0 to 1: the Bhattacharyya coefficient of their presences. */
export function turnTaking(one: Float32Array, other: Float32Array): number {
  return one.length > other.length ? dot(other, one) : dot(one, other);
}
