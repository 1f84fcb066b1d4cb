import { presenceOf, turnTaking } from '@diarist/clustering';
import {
  agglomerate,
  cutTree,
  dot,
  gaussianDistances,
  groupBy,
  row,
  toUnitRows,
  zeros,
  type Tensor,
} from '@diarist/core';
import type { VoiceFrames } from './run-frames.js';
import { embeddingsOf } from './voice-space.js';

/** What taking turns adds to two speakers' distance. */
const TURNS = 1.5;
/** Seconds of speech without which a covariance says little, and that are enough to estimate one. */
const [LEAST, MOST] = [10, 100];
/** This over a speaker's seconds is added, down to nothing at `MOST`, since short speakers are often alike by chance. */
const DOUBT = 15;
/** The distance falls as far as the embeddings' cosine is over this one. */
const USUAL = 0.6;

/**
 * New labels for the speakers who are one voice in two rooms or sessions. The covariance of the cepstra changes less from room
 * to room than a small network's embedding does, but it takes many seconds to estimate. `sums` has each speaker's sum of frames.
 */
export function linkSessions(
  frames: VoiceFrames,
  solo: Int32Array,
  labelOf: Int32Array,
  sums: Tensor,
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
  const doubts = speakers.map(([, own]) => DOUBT * Math.max(0, 1 / (own.length * step) - 1 / MOST));
  const voices = toUnitRows(embeddingsOf(sums, frames));
  distances.data.forEach((_, at) => {
    const [a, b] = [at % count, Math.floor(at / count)];
    const cosine = dot(row(voices, speakers[a][0]), row(voices, speakers[b][0]));
    distances.data[at] += TURNS * turnTaking(presences[a], presences[b]) + doubts[a] + doubts[b] + USUAL - cosine;
  });
  const merges = agglomerate(distances, { linkage: 'average' });
  const made = Math.min(merges.filter(({ distance }) => distance < threshold).length, Math.max(0, all.length - least));
  const groups = cutTree(merges, count - made);
  return new Map(speakers.map(([label], i) => [label, speakers[groups.indexOf(groups[i])][0]]));
}
