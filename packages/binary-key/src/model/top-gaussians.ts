import { defineStage, roundUp, type Tensor } from '@diarist/core';
import * as z from 'zod';
import { borrowWorkspace } from '../kernel.js';
import { votesKind, type Kbm, type Votes } from '../kinds.js';

/** Frames scored at once. Their likelihoods stay in the processor's cache, and are never stored. */
const CHUNK = 16;

/** Scores frames against a KBM with the SIMD kernel, and keeps the likeliest members of each. */
export const topGaussians = defineStage({
  name: 'top-gaussians',
  kind: votesKind,
  description: 'The likeliest KBM members of each frame, by a WebAssembly SIMD kernel.',
  options: { top: z.int().min(1).max(1024).default(12).describe('Members kept for each frame.') },
  run: ({ kbm, frames }, { top }) => scoreFrames(kbm, frames, Math.min(top, kbm.means.shape[0])),
});

/** A log-likelihood is linear in a frame and its squares, so all of them are one matrix product plus a bias. */
function scoreFrames({ means, variances }: Kbm, { data, shape: [count, width] }: Tensor, top: number): Votes {
  const members = means.shape[0];
  const columns = roundUp(members, 64);
  // A stride that is a power of two would put every row in the same few cache lines.
  const stride = columns + 16;
  const depth = variances ? 2 * width : width;
  const { kernel, weights, bias, chunk, scores, work, best } = borrowWorkspace({
    weights: [Float32Array, depth * stride],
    bias: [Float32Array, columns],
    chunk: [Float32Array, CHUNK * depth],
    scores: [Float32Array, CHUNK * stride],
    work: [Float32Array, 3 * columns + 4],
    best: [Uint16Array, CHUNK * top],
  });
  bias.fill(-Infinity, members);
  for (let member = 0; member < members; member++) {
    for (let d = 0; d < width; d++) {
      const mean = means.data[member * width + d];
      const variance = variances?.data[member * width + d] ?? 1;
      weights[d * stride + member] = mean / variance;
      if (variances) weights[(width + d) * stride + member] = -0.5 / variance;
      bias[member] -= 0.5 * ((mean * mean) / variance + (variances ? Math.log(variance) : 0));
    }
  }

  const votes = new Uint16Array(count * top);
  for (let first = 0; first < count; first += CHUNK) {
    const rows = Math.min(CHUNK, count - first);
    const part = data.subarray(first * width, (first + rows) * width);
    if (variances) withSquares(part, width, chunk);
    else chunk.set(part);
    kernel.matmul(
      chunk.byteOffset,
      depth,
      1,
      weights.byteOffset,
      stride,
      scores.byteOffset,
      stride,
      rows,
      depth,
      columns,
    );
    kernel.topOfRows(scores.byteOffset, stride, rows, columns, bias.byteOffset, top, work.byteOffset, best.byteOffset);
    votes.set(rows < CHUNK ? best.subarray(0, rows * top) : best, first * top);
  }
  return { data: votes, shape: [count, top] };
}

function withSquares(rows: Float32Array, width: number, into: Float32Array): void {
  for (let at = 0; at < rows.length; at += width) {
    for (let d = 0; d < width; d++) into[2 * at + width + d] = (into[2 * at + d] = rows[at + d]) ** 2;
  }
}
