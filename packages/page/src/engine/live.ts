// The microphone's sound, diarized as it comes.
import { openStream } from '@diarist/pipelines';
import type { TurnStream } from '@diarist/speakers';
import { peakBytes, peakMeter } from '../waveform.js';
import { PEAKS_PER_SECOND, type Engine } from './protocol.js';
import { wavBlob } from './wav-blob.js';

/** The level that fills a live waveform, whose loudest sound is not yet known. */
const FULL = 0.7;

let stream: TurnStream;
let meter: ReturnType<typeof peakMeter>;

export const live = {
  async listen(sampleRate, speakers) {
    stream = await openStream({ sampleRate, speakers });
    meter = peakMeter(Math.round(sampleRate / PEAKS_PER_SECOND));
  },

  join: wavBlob,

  async hear(samples) {
    const peaks = peakBytes(meter(samples ?? new Float32Array()), FULL);
    return { peaks, pieces: await (samples ? stream.push(samples) : stream.end()) };
  },
} satisfies Partial<Engine>;
