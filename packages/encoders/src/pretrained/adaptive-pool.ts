import { defineStage, featuresKind, slot, zeros, type Tensor } from '@diarist/core';
import * as z from 'zod';

export const normalizeOption = z
  .boolean()
  .default(false)
  .describe('Scale each pooled frame to a mean of 0 and a variance of 1.');

/** Features at another frame rate. */
export const adaptivePool = defineStage({
  name: 'adaptive-pool',
  kind: featuresKind,
  description: "Features averaged down, or repeated up, to a number of frames, by PyTorch's rule.",
  options: {
    frames: z.int().min(1).max(1e6).default(156).describe('How many frames to give.'),
    normalize: normalizeOption,
  },
  slots: { features: slot(featuresKind, 'The features to pool.') },
  async run(audio, { frames, normalize, features }, context) {
    const source = await context.call(features, audio);
    const step = (source.step * Math.max(1, source.shape[0])) / frames;
    return { ...poolAdaptively(source, frames, normalize), start: source.start + (step - source.step) / 2, step };
  },
});

function poolAdaptively({ data, shape: [count, width] }: Tensor, frames: number, normalize: boolean): Tensor {
  const pooled = zeros(frames, width);
  for (let i = 0; i < frames && count > 0; i++) {
    const [first, end] = [Math.floor((i * count) / frames), Math.ceil(((i + 1) * count) / frames)];
    const row = pooled.data.subarray(i * width, (i + 1) * width);
    for (let t = first; t < end; t++) for (let d = 0; d < width; d++) row[d] += data[t * width + d];
    let [centre, squares] = [0, 0];
    for (let d = 0; normalize && d < width; d++) {
      centre += row[d] / width;
      squares += row[d] * row[d];
    }
    const gain = normalize ? (Math.max(0, squares / width - centre ** 2) + 1e-5) ** -0.5 : 1 / (end - first);
    for (let d = 0; d < width; d++) row[d] = (row[d] - centre) * gain;
  }
  return pooled;
}
