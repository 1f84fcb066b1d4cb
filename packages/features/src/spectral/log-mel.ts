import { defineStage, featuresKind, type Audio, type Context, type Frames, type Settings } from '@diarist/core';
import * as z from 'zod';
import { FrameCollector } from '../frame-collector.js';
import { createWorkspace } from '../kernel.js';
import { melBands } from './mel-bands.js';
import { spectrumSlot } from './spectrum.js';

export const logMelOptions = {
  bands: z.int().min(1).max(256).default(40).describe("Triangular bands on HTK's mel scale."),
  low: z.number().min(0).default(20).describe('The lowest frequency, in hertz.'),
  high: z.number().positive().default(7600).describe('The highest frequency, in hertz.'),
  floor: z.number().min(0).max(1).default(0.004).describe("This share of a band's mean power in the loud frames is added before the logarithm, which hides faint noise. 0 gives plain log-mel."),
};

export const logMelSlots = { spectrum: spectrumSlot() };

/** Keeps the logarithm of digital silence finite. */
const LEAST_POWER = 1e-20;
/** No band's floor is under this share of the highest floor, or bands that the recording lacks would be all noise. */
const LEAST_FLOOR_SHARE = 1e-4;
/** Frames with this share of the mean power count as loud. */
const LOUD_SHARE = 0.1;
const CHUNK = 128;

/** The natural logarithm of the mean power in each mel band. */
export const logMel = defineStage({
  name: 'log-mel',
  kind: featuresKind,
  description: 'The natural logarithm of the mean power in each mel band.',
  options: logMelOptions,
  slots: logMelSlots,
  run: computeLogMel,
});

export async function computeLogMel(
  audio: Audio,
  settings: Settings<typeof logMelOptions, typeof logMelSlots>,
  context: Context,
): Promise<Frames> {
  let state: { collector: FrameCollector; weigh: ReturnType<typeof melBands> } | undefined;
  await context.scan(settings.spectrum, audio, (block) => {
    state ??= {
      collector: new FrameCollector(settings.bands, block, audio),
      weigh: melBands(settings, block.shape[1], audio.sampleRate),
    };
    state.weigh(block, state.collector.extend(block.shape[0]));
  });
  if (!state) throw new TypeError('A spectra stage must give at least one block.');
  const { frames } = state.collector;
  const means = settings.floor > 0 ? loudMeans(frames) : new Float64Array(settings.bands);
  const least = LEAST_FLOOR_SHARE * Math.max(...means);
  takeLogarithms(frames.data, means.map((mean) => settings.floor * Math.max(mean, least) + LEAST_POWER));
  return frames;
}

/** Each band's mean over the loud frames, so that it does not depend on how long the pauses are. */
function loudMeans({ data, shape: [frames, bands] }: Frames): Float64Array {
  const totals = new Float32Array(frames);
  let all = 0;
  for (let t = 0; t < frames; t++) {
    let total = 0;
    for (let band = 0; band < bands; band++) total += data[t * bands + band];
    all += totals[t] = total;
  }
  const sums = new Float64Array(bands);
  let loud = 0;
  for (let t = 0; t < frames; t++) {
    if (totals[t] * frames < LOUD_SHARE * all) continue;
    for (let band = 0; band < bands; band++) sums[band] += data[t * bands + band];
    loud++;
  }
  return sums.map((sum) => sum / Math.max(1, loud));
}

function takeLogarithms(data: Float32Array, bandFloors: Float64Array): void {
  const size = CHUNK * bandFloors.length;
  const { kernel, values, floors } = createWorkspace({ values: [Float32Array, size], floors: [Float32Array, size] });
  for (let at = 0; at < size; at += bandFloors.length) floors.set(bandFloors, at);
  for (let at = 0; at < data.length; at += size) {
    const part = data.subarray(at, at + size);
    values.set(part);
    kernel.logAbove(values.byteOffset, floors.byteOffset, part.length);
    part.set(values.subarray(0, part.length));
  }
}
