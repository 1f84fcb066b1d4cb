import { meanOf, toRows } from '@diarist/clustering';
import {
  dot,
  quantile,
  type Audio,
  type Calibration,
  type Context,
  type Embedded,
  type Seconds,
  type Timeline,
} from '@diarist/core';
import { embedExcerpts, type Embedder, type EmbeddedExcerpt } from './embed-excerpts.js';
import { chooseExcerpts } from './excerpts.js';

/** How to sample voices. */
export interface Sampling {
  readonly embedding: Embedder;
  /** The most excerpts of each. */
  readonly excerpts: number;
  /** The length of an excerpt. */
  readonly seconds: Seconds;
  /** Pairs of clusters that are mostly of one voice, to calibrate by where each has only one excerpt. */
  readonly alike?: readonly (readonly [number, number])[];
  /** For each cluster that has a channel of its own: that, counted from 1. */
  readonly channels?: readonly (number | undefined)[];
}

/** Embedded excerpts of each voice in a recording, and what their cosines mean there. */
export interface Sampled {
  readonly voices: readonly (readonly EmbeddedExcerpt[])[];
  readonly calibration: Calibration;
}

/** Excerpts are played at these speeds to make strangers. They are then as far off as real ones. */
const SPEEDS = [1.25, 0.8, 1.25, 0.8];
/** Until pairs of excerpts say otherwise, one voice's are taken to be half as far apart as strangers. This counts as so many pairs. */
const PRIOR = 4;

/**
 * Embeds excerpts of each cluster, and calibrates the embedding on them. Two excerpts of one cluster show what "same" looks
 * like. An excerpt played faster or slower shows "different", in the same room and even if only one person speaks.
 */
export async function sampleVoices(
  audio: Audio,
  clusters: readonly Timeline[],
  { embedding, excerpts, seconds, alike = [], channels }: Sampling,
  context: Context,
): Promise<Sampled> {
  const chosen = clusters.map((times) => chooseExcerpts(times, excerpts, seconds));
  const wanted = chosen.flatMap((own, i) => own.map((times) => ({ times, channel: channels?.[i] })));
  const samples = await embedExcerpts(audio, wanted, embedding, context);
  let taken = 0;
  const voices = chosen.map(({ length }) => samples.slice(taken, (taken += length)));

  const longest = samples.reduce((most, sample) => Math.max(most, sample.seconds), 0);
  const full = samples.filter((sample) => sample.seconds > 0.7 * longest);
  const altered = SPEEDS.map((speed, i) => ({ ...full[Math.floor(((i + 0.5) * full.length) / SPEEDS.length)], speed }));
  const strangers = await embedExcerpts(audio, altered, embedding, context);
  const cosines = strangers.flatMap((stranger) => full.map((sample) => dot(stranger.embedding, sample.embedding)));
  const different = Math.min(1 - 1e-4, cosines.reduce((a, b) => a + b) / cosines.length);

  const pairs = voices.flatMap((own) =>
    own.flatMap((a, i) => own.slice(0, i).map((b) => dot(a.embedding, b.embedding))),
  );
  for (const [a, b] of alike) pairs.push(dot(voices[a][0].embedding, voices[b][0].embedding));
  const same = (pairs.length * quantile(pairs, 0.5) + (PRIOR * (1 + different)) / 2) / (pairs.length + PRIOR);
  return { voices, calibration: { same: Math.max(same, different + 0.05 * (1 - different)), different } };
}

/** A row for each voice: the mean of its excerpts. */
export function voiceRows({ voices, calibration }: Sampled): Embedded {
  return { ...toRows(voices.map((own) => meanOf(own))), calibration };
}
