import { defineStage, roundUp, row, type Kind } from '@diarist/core';
import * as z from 'zod';
import { borrowWorkspace } from '../kernel.js';
import { nearestPieces, type Evidence } from './evidence.js';

/** Links from each segment to those most like it. */
export interface Graph {
  /** The block in the middle of each segment. */
  readonly blockOf: Int32Array;
  /** Each segment's neighbours, as indices of segments. */
  readonly neighbours: readonly Uint16Array[];
}

/** Stages that link segments. */
export const graphKind: Kind<Evidence, Graph> = {
  name: 'graph',
  description: 'Evidence to links between segments',
  check: ({ blockOf, neighbours }) =>
    blockOf.length === neighbours.length ? undefined : 'another number of blocks than of neighbours',
};

/** Links each segment to its nearest neighbours, leaving out those that it shares frames with. */
export const neighbourGraph = defineStage({
  name: 'neighbour-graph',
  kind: graphKind,
  description: 'Links each segment to the most similar ones that share no frames with it.',
  options: {
    density: z.number().positive().default(0.85).describe('Neighbours for each square root of the number of segments.'),
  },
  run({ blocks, segments, similarity }, { density }) {
    const count = segments.length;
    const k = Math.max(1, Math.floor(Math.min(Math.max(4, density * Math.sqrt(count)), count / 3)));
    const width = roundUp(count, 64);
    const { kernel, scores, bias, work, best } = borrowWorkspace({
      scores: [Float32Array, width],
      bias: [Float32Array, width],
      work: [Float32Array, 3 * width + 4],
      best: [Uint16Array, k],
    });
    const neighbours = segments.map(({ firstRow, endRow }, i) => {
      let [first, end] = [i, i + 1];
      while (first > 0 && segments[first - 1].endRow > firstRow) first--;
      while (end < count && segments[end].firstRow < endRow) end++;
      scores.set(row(similarity, i));
      scores.fill(-Infinity, first, end).fill(-Infinity, count);
      kernel.topOfRows(scores.byteOffset, width, 1, width, bias.byteOffset, k, work.byteOffset, best.byteOffset);
      return count - (end - first) >= k ? best.slice() : best.filter((j) => scores[j] > -Infinity);
    });
    return { blockOf: nearestPieces(segments, blocks), neighbours };
  },
});
