import { dot, type Seconds } from '@diarist/core';
import type { VoiceSample } from './embed-excerpts.js';

/** What an embedding's cosines mean in one recording. */
export interface Scale {
  /** The cosine between two excerpts of one voice. */
  readonly same: number;
  /** The cosine between excerpts of two voices. */
  readonly different: number;
}

/** A voice, with all that it takes to compare it with another, whichever model embedded them. */
export interface Voiceprint extends Scale {
  /** The mean of its excerpts' embeddings, by their lengths. */
  readonly embedding: ArrayLike<number>;
  /** How much was embedded. */
  readonly seconds: Seconds;
}

/** The recording's `same` counts as this many excerpts of the voice's own. */
const PRIOR = 2;
/** No voice is taken to be less steady than this share of the usual. */
const LEAST_STEADY = 0.2;

/** The print of some excerpts of one voice. Its `same` is their own mean cosine, as far as there are enough to tell. */
export function voiceprint(samples: readonly VoiceSample[], { same, different }: Scale): Voiceprint {
  const seconds = samples.reduce((sum, sample) => sum + sample.seconds, 0);
  const embedding = new Float32Array(samples[0].embedding.length);
  let squares = 0;
  for (const sample of samples) {
    const share = sample.seconds / seconds;
    for (let d = 0; d < embedding.length; d++) embedding[d] += share * sample.embedding[d];
    squares += share ** 2;
  }
  // With n excerpts alike in length, `squares` is 1 / n, and this is (n - 1) times the mean cosine of two of them.
  const own = dot(embedding, embedding) / squares - 1;
  const steady = (own + PRIOR * same) / (1 / squares - 1 + PRIOR);
  return { embedding, seconds, different, same: Math.max(steady, different + LEAST_STEADY * (same - different)) };
}

/**
 * About 1 for two prints of one voice and 0 for strangers: the cosine that they would have with endless speech, measured from
 * the point that all voices share. Adding a constant to every embedding, or noise to each, does not change it.
 */
export function likeness(a: Voiceprint, b: Voiceprint): number {
  const shared = dot(a.embedding, b.embedding) - (a.different + b.different) / 2;
  return shared / Math.sqrt((a.same - a.different) * (b.same - b.different));
}
