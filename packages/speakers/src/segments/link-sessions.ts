import { presenceOf, turnTaking } from '@diarist/clustering';
import { agglomerate, cutTree, gaussianDistances, groupBy, row, zeros } from '@diarist/core';
import type { VoiceFrames } from './run-frames.js';

/** What taking turns adds to two speakers' distance. */
const TURNS = 1.5;
/** Seconds of speech without which a covariance says little, and that are enough to estimate one. */
const [LEAST, MOST] = [10, 100];

/**
 * New labels for the speakers who are one voice in two rooms or sessions. The covariance of the cepstra changes less from room
 * to room than a small network's embedding does, but it takes many seconds to estimate.
 */
export function linkSessions(
  frames: VoiceFrames,
  solo: Int32Array,
  labelOf: Int32Array,
  { threshold, least }: Record<'threshold' | 'least', number>,
): Map<number, number> {
  const { cepstra = 0, step } = frames;
  const all = [...groupBy(solo, (t) => labelOf[t])];
  const speakers = all.filter(([, own]) => own.length * step >= LEAST);
  const count = speakers.length;
  if (cepstra === 0 || count < 2) return new Map();

  const samples = speakers.map(([, own]) => own.filter((_, i) => i % Math.ceil((own.length * step) / MOST) === 0));
  const taken = zeros(samples.flat().length, cepstra);
  let next = 0;
  const rows = samples.map((own) =>
    Int32Array.from(own, (t) => {
      row(taken, next).set(row(frames, t).subarray(-cepstra));
      return next++;
    }),
  );
  const distances = gaussianDistances({ ...frames, ...taken }, rows, { meanWeight: 0.3, chance: 6 });
  const presences = speakers.map(([, own]) => presenceOf(own.map((t) => t * step)));
  distances.data.forEach((distance, at) => {
    distances.data[at] = distance + TURNS * turnTaking(presences[at % count], presences[Math.floor(at / count)]);
  });
  const merges = agglomerate(distances, { linkage: 'average' });
  const made = Math.min(merges.filter(({ distance }) => distance < threshold).length, Math.max(0, all.length - least));
  const groups = cutTree(merges, count - made);
  return new Map(speakers.map(([label], i) => [label, speakers[groups.indexOf(groups[i])][0]]));
}
