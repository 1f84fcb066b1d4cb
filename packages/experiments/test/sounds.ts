import { seededRandom, type LabelledSegment } from '@diarist/core';
import { wav } from '../../io/test/wav.js';

export const RATE = 16000;
/** Made-up classes of sound, by their pitch in hertz. */
export const PITCHES = { hum: 200, beep: 900, whistle: 2500, hiss: 6000 };
export type Sound = keyof typeof PITCHES;

/** Tones at the segments' times, over faint noise. */
export function render(segments: readonly LabelledSegment[], seconds: number, noise = 0.002): Float32Array {
  const { sin, PI } = Math;
  const random = seededRandom(segments.length);
  const samples = new Float32Array(Math.round(seconds * RATE)).map(() => noise * (random() - 0.5));
  for (const { start, end, label } of segments) {
    const turn = (2 * PI * PITCHES[label as Sound]) / RATE;
    for (let i = Math.round(start * RATE); i < Math.min(end * RATE, samples.length); i++)
      samples[i] += 0.2 * sin(turn * i);
  }
  return samples;
}

type Save = (name: string, contents: string | Uint8Array) => string;

/** A folder for each class, with clips of several lengths. */
export function saveClips(save: Save, folder: string): void {
  for (const label of Object.keys(PITCHES))
    for (const end of [0.3, 0.4, 0.5, 0.6])
      save(`${folder}/${label}/${end}.wav`, wav([render([{ start: 0.1, end, label }], 0.8, 0)], {}));
}

/** Recordings of 2 s in DESED's layout. Recording `i` has `i % 4` classes. It returns their segments. */
export function saveDesed(save: Save, folder: string, count: number): LabelledSegment[][] {
  const random = seededRandom(7);
  const labels = Object.keys(PITCHES);
  const rows = ['filename\tonset\toffset\tevent_label'];
  const all = Array.from({ length: count }, (_, i) => {
    const name = `Y-clip${i}_0.000_2.000.wav`;
    const segments = Array.from({ length: i % 4 }, (_, k) => {
      const start = Math.round(140 * random()) / 100;
      return { start, end: start + 0.5, label: labels[(k + (i >> 2)) % 4] };
    });
    rows.push(
      ...(segments.length > 0
        ? segments.map(({ start, end, label }) => [name, start, end, label].join('\t'))
        : [`${name}\t\t\t`]),
    );
    save(`${folder}/audio/train/strong/${name}`, wav([render(segments, 2)], {}));
    return segments;
  });
  save(`${folder}/metadata/train/strong.tsv`, rows.join('\r\n'));
  return all;
}

const encoder = {
  use: 'bigru',
  width: 32,
  hidden: 16,
  encoder: { use: 'scene-cnn', filters: [8], features: { bands: 16 } },
};

/** The parts of recipes whose networks learn those tones in a second or two. */
export const TINY = {
  pit: { use: 'pit-network', encoder, layers: 1, width: 32, heads: 2, feedForward: 16 },
  sed: { use: 'closed-set-network', encoder },
  recipe: { window: 2, batch: 8, shard: 4, rate: 0.01, warmup: 5, validationScenes: 20 },
};
