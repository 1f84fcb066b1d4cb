import { defineStage, roundUp, slot, type Audio, type Context, type Frames, type Kind } from '@diarist/core';
import * as z from 'zod';
import { createWorkspace } from '../kernel.js';

/**
 * Stages that give power spectra, with bins evenly spaced from zero to half the sample rate. There is at least one
 * block, which may be empty, and a block is valid until the next one.
 */
export const spectraKind: Kind<Audio, AsyncIterable<Frames>> = {
  name: 'spectra',
  description: 'Audio to power spectra, in blocks',
};

const BLOCK_FRAMES = 100;

/** Short-time power spectra. Frame `i` stands for the `i`-th step of the audio, and its window is centred there. */
export const spectrum = defineStage({
  name: 'spectrum',
  kind: spectraKind,
  description: 'Short-time power spectra under a periodic Hann window.',
  options: {
    window: z
      .number()
      .min(0.004)
      .max(1)
      .default(0.032)
      .describe('Seconds, rounded up to a multiple of four samples. The FFT is the next power of two.'),
    step: z.number().min(0.001).max(1).default(0.02).describe('Seconds between frames.'),
    removeDc: z.boolean().default(true).describe("Subtract each frame's mean first."),
    skipSilence: z
      .boolean()
      .default(true)
      .describe(
        'Start at the first sample that is not zero, so that silence in front shifts the clock and changes no frame.',
      ),
  },
  check: ({ window, step }) => (window < step ? 'needs a window at least as long as its step' : undefined),
  run: (audio, options, context) => transform(audio, options, context),
});

/** The slot of a stage that works on spectra. Stages that fill it alike share one pass over the audio. */
export const spectrumSlot = () => slot(spectraKind, 'The power spectra.', spectrum());

async function* transform(
  audio: Audio,
  options: { window: number; step: number; removeDc: boolean; skipSilence: boolean },
  context: Context,
): AsyncGenerator<Frames> {
  const { sampleRate } = audio;
  const length = roundUp(Math.round(options.window * sampleRate), 4);
  const hop = Math.round(options.step * sampleRate);
  const size = 2 ** Math.max(3, Math.ceil(Math.log2(length)));
  const bins = size / 2 + 1;
  const { kernel, samples, window, turns, work, power } = createWorkspace({
    samples: [Float32Array, (BLOCK_FRAMES - 1) * hop + length],
    window: [Float32Array, length],
    turns: [Float32Array, 2 * size],
    work: [Float32Array, 8 * size],
    power: [Float32Array, BLOCK_FRAMES * bins],
  });
  for (let i = 0; i < length; i++) window[i] = Math.sin((Math.PI * i) / length) ** 2;
  for (let k = 0; k < size; k++)
    turns.set([Math.cos((2 * Math.PI * k) / size), -Math.sin((2 * Math.PI * k) / size)], 2 * k);

  const margin = (length - hop) >> 1;
  let filled = margin;
  /** The sample at which the next frame's step begins. */
  let position = 0;
  let started = false;

  const takeFrames = (frames: number): Frames => {
    kernel.powerSpectra(
      samples.byteOffset,
      hop,
      frames,
      window.byteOffset,
      length,
      size,
      Number(options.removeDc),
      turns.byteOffset,
      work.byteOffset,
      power.byteOffset,
    );
    const start = (position + hop / 2) / sampleRate;
    samples.copyWithin(0, frames * hop);
    filled -= frames * hop;
    position += frames * hop;
    return { data: power.subarray(0, frames * bins), shape: [frames, bins], start, step: hop / sampleRate };
  };

  for await (const block of audio.blocks()) {
    let at = 0;
    if (!started) {
      while (options.skipSilence && at < block.length && block[at] === 0) at++;
      position += at;
      started = at < block.length;
      // The ends are extended by their own values, so that a DC offset makes no step there.
      if (started) samples.fill(block[at], 0, margin);
    }
    while (at < block.length) {
      const part = block.subarray(at, at + samples.length - filled);
      samples.set(part, filled);
      filled += part.length;
      at += part.length;
      if (filled === samples.length) yield takeFrames(BLOCK_FRAMES);
    }
    await context.progress(
      'listening',
      audio.duration ? Math.min(1, position / sampleRate / audio.duration) : undefined,
    );
  }

  let left = Math.floor((filled - margin) / hop);
  do {
    samples.fill(samples[filled - 1] ?? 0, filled);
    const frames = Math.min(left, BLOCK_FRAMES);
    left -= frames;
    yield takeFrames(frames);
  } while (left > 0);
}
