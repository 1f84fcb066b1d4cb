import {
  createRecycler,
  defineStage,
  progressThrough,
  roundUp,
  slot,
  type Audio,
  type Context,
  type Frames,
  type Kind,
  type None,
  type Settings,
} from '@diarist/core';
import * as z from 'zod';
import { extendEdges } from './extend-edges.js';
import { BLOCK_FRAMES, createTransformer } from './transformer.js';

/**
 * Stages that give power spectra, with bins evenly spaced from zero to half the sample rate. There is at least one
 * block, which may be empty, and a block is valid until the next one.
 */
export const spectraKind: Kind<Audio, AsyncIterable<Frames>> = {
  name: 'spectra',
  description: 'Audio to power spectra, in blocks',
  check: (blocks) =>
    Symbol.asyncIterator in blocks || Symbol.iterator in blocks ? undefined : 'no sequence of blocks',
};

const transformers = createRecycler<ReturnType<typeof createTransformer>>();

const spectrumOptions = {
  window: z.number().min(0.004).max(1).default(0.032).describe('Seconds, rounded up to a multiple of four samples.'),
  step: z.number().min(0.001).max(1).default(0.02).describe('Seconds between frames.'),
  removeDc: z.boolean().default(true).describe("Subtract each frame's mean first."),
  skipSilence: z
    .boolean()
    .default(true)
    .describe(
      'Start at the first sample that is not zero, so that silence in front shifts the clock and changes no frame.',
    ),
  shape: z
    .enum(['hann', 'hamming', 'povey'])
    .default('hann')
    .describe("The window. Hann's is periodic, the others symmetric."),
  edges: z
    .enum(['hold', 'reflect', 'snip'])
    .default('hold')
    .describe(
      '`hold` centres frame i on the i-th step and repeats the ends; `reflect` centres it on the start of that step and mirrors them, as PyTorch does; `snip` takes only whole frames, as Kaldi does.',
    ),
  preemphasis: z
    .number()
    .min(0)
    .max(1)
    .default(0)
    .describe('Subtract this much of the sample before, within each frame.'),
  powerOfTwo: z
    .boolean()
    .default(true)
    .describe(
      "Pad the FFT to the next power of two. Otherwise it has the window's length, rounded up to a multiple of 8.",
    ),
};

/** Short-time power spectra. */
export const spectrum = defineStage({
  name: 'spectrum',
  kind: spectraKind,
  description: 'Short-time power spectra.',
  options: spectrumOptions,
  check: ({ window, step }) => (window < step ? 'needs a window at least as long as its step' : undefined),
  run: (audio, options, context) => transform(audio, options, context),
});

/** The slot of a stage that works on spectra. Stages that fill it alike share one pass over the audio. */
export const spectrumSlot = () => slot(spectraKind, 'The power spectra.', spectrum());

async function* transform(
  audio: Audio,
  options: Settings<typeof spectrumOptions, None>,
  context: Context,
): AsyncGenerator<Frames> {
  const { sampleRate } = audio;
  const { shape, removeDc, preemphasis, edges } = options;
  const length = roundUp(Math.round(options.window * sampleRate), 4);
  const hop = Math.round(options.step * sampleRate);
  const size = options.powerOfTwo ? 2 ** Math.max(3, Math.ceil(Math.log2(length))) : roundUp(length, 8);
  const sizes = { length, hop, size, shape, removeDc, preemphasis };
  const { thing: transformer, release } = transformers.take(sizes, () => createTransformer(sizes));
  const { samples } = transformer;
  const before = (length - hop) >> 1;
  const margins = { hold: [before, length - hop - before], reflect: [length / 2, length / 2] } as const;
  /** The sample at the centre of the next frame. */
  let centre = { hold: hop / 2, reflect: 0, snip: length / 2 }[edges];
  let filled = 0;

  async function* read() {
    let started = !options.skipSilence;
    for await (const block of audio.blocks()) {
      let at = 0;
      while (!started && at < block.length && block[at] === 0) at++;
      centre += at;
      started ||= at < block.length;
      yield block.subarray(at);
      await progressThrough(audio, 'listening', centre / sampleRate, context);
    }
  }
  const takeFrames = (frames: number): Frames => {
    const block = { ...transformer.transform(frames), start: centre / sampleRate, step: hop / sampleRate };
    samples.copyWithin(0, frames * hop, filled);
    filled -= frames * hop;
    centre += frames * hop;
    return block;
  };

  for await (const block of edges === 'snip' ? read() : extendEdges(read(), margins[edges], edges)) {
    for (let at = 0; at < block.length;) {
      const part = block.subarray(at, at + samples.length - filled);
      samples.set(part, filled);
      filled += part.length;
      at += part.length;
      if (filled === samples.length) yield takeFrames(BLOCK_FRAMES);
    }
  }
  yield takeFrames(Math.max(0, Math.floor((filled - length) / hop) + 1));
  release();
}
