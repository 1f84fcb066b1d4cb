import { createWorkspace } from '../kernel.js';

/** Each window's value at sample `i` of `n`. Only Hann's is periodic. */
const SHAPES = {
  hann: (i: number, n: number) => Math.sin((Math.PI * i) / n) ** 2,
  hamming: (i: number, n: number) => 0.54 - 0.46 * Math.cos((2 * Math.PI * i) / (n - 1)),
  povey: (i: number, n: number) => Math.abs(Math.sin((Math.PI * i) / (n - 1))) ** 1.7,
};

/** A short-time transform, in samples. */
export interface TransformSizes {
  readonly length: number;
  readonly hop: number;
  /** Of the FFT, a multiple of 8. */
  readonly size: number;
  readonly shape: keyof typeof SHAPES;
  readonly removeDc: boolean;
  readonly preemphasis: number;
}

export const BLOCK_FRAMES = 100;

/** A buffer of samples for a block of frames, and the function that gives the first so many's power spectra. */
export function createTransformer({ length, hop, size, shape, removeDc, preemphasis }: TransformSizes) {
  const bins = size / 2 + 1;
  const { kernel, samples, window, ones, turns, work, power } = createWorkspace({
    samples: [Float32Array, (BLOCK_FRAMES - 1) * hop + length],
    window: [Float32Array, length],
    ones: [Float32Array, length],
    turns: [Float32Array, 2 * size],
    work: [Float32Array, 8 * size],
    power: [Float32Array, BLOCK_FRAMES * bins],
  });
  ones.fill(1);
  for (let i = 0; i < length; i++) window[i] = SHAPES[shape](i, length);
  for (let k = 0; k < size; k++)
    turns.set([Math.cos((2 * Math.PI * k) / size), -Math.sin((2 * Math.PI * k) / size)], 2 * k);

  const transform = (frames: number) => {
    kernel.powerSpectra(
      samples.byteOffset,
      hop,
      frames,
      window.byteOffset,
      length,
      size,
      Number(removeDc),
      preemphasis,
      ones.byteOffset,
      turns.byteOffset,
      work.byteOffset,
      power.byteOffset,
    );
    return { data: power.subarray(0, frames * bins), shape: [frames, bins] };
  };
  return { samples, transform };
}
