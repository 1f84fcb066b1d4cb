import { roundUp } from '@diarist/core';
import * as z from 'zod';
import { borrowWorkspace } from '../kernel.js';
import type { Evidence } from './evidence.js';

/** The options of a stage that finds a best path, with its defaults. */
export const switchOptions = (switchCost: number, pauseCost: number) => ({
  switchCost: z
    .number()
    .min(0)
    .max(1e6)
    .default(switchCost)
    .describe('Nats that a change of speaker costs within speech.'),
  pauseCost: z.number().min(0).max(1e6).default(pauseCost).describe('Nats that a change of speaker costs at a pause.'),
});

/**
 * The Viterbi path of clusters over the blocks. `fill` writes the clusters' log probabilities into rows `stride` apart:
 * one for each KBM member, which a block adds up `byVotes`, or else one for each block. It may borrow no workspace.
 */
export function bestPath(
  { blocks, members, votes: ballots }: Evidence,
  count: number,
  { switchCost, pauseCost }: Record<'switchCost' | 'pauseCost', number>,
  byVotes: boolean,
  fill: (table: Float32Array, stride: number) => void,
): Int32Array {
  const stride = roundUp(count, 8);
  const { kernel, votes, edges, costs, table, trail, path } = borrowWorkspace({
    votes: [Uint16Array, byVotes ? ballots.data.length : 0],
    edges: [Int32Array, blocks.length + 1],
    costs: [Float32Array, blocks.length],
    table: [Float32Array, (byVotes ? members : blocks.length) * stride],
    trail: [Float32Array, (blocks.length + 1) * stride],
    path: [Int32Array, blocks.length],
  });
  if (byVotes) votes.set(ballots.data);
  const top = byVotes ? ballots.shape[1] : 0;
  for (let t = 0, lastEnd = -1; t < blocks.length; lastEnd = blocks[t++].end) {
    edges[t + 1] = blocks[t].endRow * top;
    costs[t] = blocks[t].first === lastEnd ? switchCost : pauseCost;
  }
  fill(table.fill(-1e20), stride);
  kernel.viterbi(
    byVotes ? votes.byteOffset : 0,
    edges.byteOffset,
    costs.byteOffset,
    blocks.length,
    table.byteOffset,
    stride,
    trail.byteOffset,
    path.byteOffset,
  );
  return path.slice();
}
