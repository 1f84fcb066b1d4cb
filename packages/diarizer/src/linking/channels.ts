import { row } from '@diarist/core';
import type { HeardWindow } from '../windows/listen.js';

/** A channel that sounds in its window. */
export interface Channel {
  readonly window: number;
  readonly index: number;
  /** How many of its frames are over the threshold. */
  readonly frames: number;
  readonly embedding?: Float32Array;
}

/** The channels that sound, window by window. */
export function soundingChannels(windows: readonly HeardWindow[], threshold: number): Channel[] {
  return windows.flatMap(({ activities: { data, shape }, embeddings }, window) => {
    const counts = new Int32Array(shape[1]);
    for (let i = 0; i < data.length; i++) if (data[i] > threshold) counts[i % shape[1]]++;
    return [...counts].flatMap((frames, index) =>
      frames > 0 ? [{ window, index, frames, embedding: embeddings && row(embeddings, index) }] : [],
    );
  });
}
