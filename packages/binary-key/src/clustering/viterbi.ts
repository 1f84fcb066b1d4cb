import { defineStage, roundUp } from '@diarist/core';
import * as z from 'zod';
import { borrowWorkspace } from '../kernel.js';
import { resegmentKind } from '../kinds.js';
import type { Evidence } from './evidence.js';
import type { Partition } from './partition.js';

/** Votes are far from independent, so a second of them weighs as this many draws. */
const DRAWS_PER_SECOND = 100;

/** Finds the best sequence of clusters for the blocks, with each cluster a multinomial over the KBM's members. */
export const viterbi = defineStage({
  name: 'viterbi',
  kind: resegmentKind,
  description: "The best sequence of clusters, each a multinomial over the KBM's members.",
  options: {
    switchCost: z.number().min(0).max(1e6).default(26).describe('Nats that a change of speaker costs within speech.'),
    pauseCost: z.number().min(0).max(1e6).default(12).describe('Nats that a change of speaker costs at a pause.'),
    prior: z.number().positive().default(1).describe("Seconds of the whole window's votes added to each cluster."),
  },
  run({ evidence, partition }, { switchCost, pauseCost, prior }) {
    const { blocks, members } = evidence;
    const stride = roundUp(partition.count, 8);
    const { kernel, votes, edges, costs, table, trail, path } = borrowWorkspace({
      votes: [Uint16Array, evidence.votes.data.length],
      edges: [Int32Array, blocks.length + 1],
      costs: [Float32Array, blocks.length],
      table: [Float32Array, members * stride],
      trail: [Float32Array, (blocks.length + 1) * stride],
      path: [Int32Array, blocks.length],
    });
    votes.set(evidence.votes.data);
    describeBlocks(evidence, edges, costs, switchCost, pauseCost);
    fillTable(table.fill(-1e20), stride, evidence, partition, prior);
    kernel.viterbi(
      votes.byteOffset,
      edges.byteOffset,
      costs.byteOffset,
      blocks.length,
      table.byteOffset,
      stride,
      trail.byteOffset,
      path.byteOffset,
    );
    return path.slice();
  },
});

function describeBlocks(
  { blocks, votes }: Evidence,
  edges: Int32Array,
  costs: Float32Array,
  switchCost: number,
  pauseCost: number,
) {
  const top = votes.shape[1];
  for (let t = 0, lastEnd = -1; t < blocks.length; lastEnd = blocks[t++].end) {
    edges[t + 1] = blocks[t].endRow * top;
    costs[t] = blocks[t].first === lastEnd ? switchCost : pauseCost;
  }
}

function fillTable(
  table: Float32Array,
  stride: number,
  evidence: Evidence,
  { votes, count }: Partition,
  prior: number,
) {
  const { log } = Math;
  const { members, step } = evidence;
  const top = evidence.votes.shape[1];
  const overall = new Float64Array(members).fill(1e-3);
  const totals = new Float64Array(count);
  for (let cluster = 0; cluster < count; cluster++) {
    for (let member = 0; member < members; member++) {
      overall[member] += votes.data[cluster * members + member];
      totals[cluster] += votes.data[cluster * members + member];
    }
  }
  const added = (prior * top) / step;
  const share = added / overall.reduce((a, b) => a + b);
  const weight = (DRAWS_PER_SECOND * step) / top;
  for (let cluster = 0; cluster < count; cluster++) {
    for (let member = 0; member < members; member++) {
      const probability =
        (votes.data[cluster * members + member] + share * overall[member]) / (totals[cluster] + added);
      table[member * stride + cluster] = weight * log(probability);
    }
  }
}
