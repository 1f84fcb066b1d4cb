import { dot, type Seconds } from '@diarist/core';

/** A sum of embeddings, and the seconds in it. */
export interface VoiceSum {
  readonly voice: Float32Array;
  readonly seconds: Seconds;
}

export const cosine = ({ voice: a }: VoiceSum, { voice: b }: VoiceSum) =>
  dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b) + 1e-30);

/** The cosine that two voices would have with endless speech, if the mean of `halfChance` seconds is half voice and half chance. */
export const endlessCosine = (halfChance: Seconds) => (a: VoiceSum, b: VoiceSum) =>
  cosine(a, b) * Math.sqrt((1 + halfChance / a.seconds) * (1 + halfChance / b.seconds));
