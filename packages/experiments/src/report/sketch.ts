import { concatenate, type Audio, type Hertz, type Seconds } from '@diarist/core';
import { formatWav, resampleAudio } from '@diarist/io';
import { withAudio } from '@diarist/pipelines';
import { digest } from '../cache/digest.js';
import type { Store } from '../cache/store.js';

/** What to make of a recording for a page. */
export interface SketchTask {
  readonly path: string;
  readonly sha256?: string;
  readonly channel?: number;
  readonly peaksPerSecond: number;
  /** The rate of a copy to listen to, if one is wanted. */
  readonly rate?: Hertz;
}

/** A recording's waveform, and perhaps a small WAV of it. */
export interface Sketch {
  readonly duration: Seconds;
  readonly peaks: Uint8Array;
  readonly wav?: Uint8Array;
}

/** Draws a recording, or finds that in the cache. */
export async function sketch({ path, ...task }: SketchTask, store: Store): Promise<Sketch> {
  const key = task.sha256 && digest(['sketch', task]);
  const known = key && (store.get(key) as Sketch | undefined);
  if (known) return known;
  const drawn = await withAudio(path, task, (audio) => draw(audio, task));
  if (key) store.set(key, drawn);
  return drawn;
}

async function draw(audio: Audio, { peaksPerSecond, rate }: Omit<SketchTask, 'path'>): Promise<Sketch> {
  const { abs, ceil, max, round, sqrt } = Math;
  const source = rate ? resampleAudio(audio, rate) : audio;
  const size = ceil(source.sampleRate / peaksPerSecond);
  const peaks: number[] = [];
  const parts: Uint8Array[] = [];
  let [peak, filled] = [0, 0];
  for await (const block of source.blocks()) {
    for (let i = 0; i < block.length; i++) {
      if (abs(block[i]) > peak) peak = abs(block[i]);
      if (++filled < size) continue;
      peaks.push(peak);
      peak = filled = 0;
    }
    if (rate) parts.push(muLaw(block));
  }
  const loudest = peaks.reduce((a, b) => max(a, b), 1e-9);
  return {
    duration: audio.duration ?? 0,
    // The root lets a faint speaker be seen beside a loud one.
    peaks: Uint8Array.from(peaks, (own) => round(255 * sqrt(own / loudest))),
    wav: rate ? formatWav(concatenate(Uint8Array, parts), rate) : undefined,
  };
}

/** G.711's eight bits a sample, which every browser plays. */
function muLaw(samples: Float32Array): Uint8Array {
  const { abs, clz32, min } = Math;
  const codes = new Uint8Array(samples.length);
  for (let i = 0; i < samples.length; i++) {
    const biased = min(32767, abs(samples[i]) * 32768 + 132) | 0;
    const exponent = 24 - clz32(biased);
    codes[i] = ~((samples[i] < 0 ? 128 : 0) | (exponent << 4) | ((biased >> (exponent + 3)) & 15));
  }
  return codes;
}
