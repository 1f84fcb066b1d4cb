import type { CountRange, Seconds } from '@diarist/core';
import * as z from 'zod';
import type { Evidence } from './evidence.js';

export const secondsOption = z
  .number()
  .positive()
  .default(2.5)
  .describe('Seconds of speech for each cluster, at least.');

/**
 * How many clusters to start with: as many as `most` says for so much speech, if each then has `seconds` of it. The caller's
 * least count is met as long as there is a segment for each.
 */
export function startCount(
  { evidence: { blocks, segments, step }, speakers }: { evidence: Evidence; speakers: CountRange },
  seconds: Seconds,
  most: (speech: Seconds) => number,
): number {
  const speech = step * blocks.reduce((sum, { first, end }) => sum + end - first, 0);
  return Math.min(segments.length, Math.max(speakers.min, Math.round(Math.min(speech / seconds, most(speech)))));
}
