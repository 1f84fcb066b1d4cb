import { row, takeRows, type Tensor } from '@diarist/core';
import { countVotes, type Evidence } from './evidence.js';

/** A cluster for each block. Clusters are numbered from 0, and none is empty. */
export interface Partition {
  readonly labels: Int32Array;
  readonly count: number;
  /** `[clusters, members]`: each cluster's votes. */
  readonly votes: Tensor;
}

/** The partition that any labels of the blocks give. */
export function toPartition(evidence: Evidence, anyLabels: Int32Array): Partition {
  const numbers = new Map<number, number>();
  const labels = new Int32Array(anyLabels.length);
  for (let i = 0; i < labels.length; i++) {
    if (i > 0 && anyLabels[i] === anyLabels[i - 1]) labels[i] = labels[i - 1];
    else numbers.set(anyLabels[i], (labels[i] = numbers.get(anyLabels[i]) ?? numbers.size));
  }
  return { labels, count: numbers.size, votes: countVotes(evidence, evidence.blocks, labels, numbers.size) };
}

/** The partition with two clusters as one. `kept` is the lower number. */
export function mergeClusters({ labels, count, votes }: Partition, kept: number, absorbed: number): Partition {
  const merged = new Int32Array(labels.length);
  for (let i = 0; i < labels.length; i++) merged[i] = labels[i] === absorbed ? kept : labels[i] - Number(labels[i] > absorbed);
  const others = takeRows(votes, new Int32Array(count - 1).map((_, i) => i + Number(i >= absorbed)));
  const [to, from] = [row(others, kept), row(votes, absorbed)];
  for (let member = 0; member < to.length; member++) to[member] += from[member];
  return { labels: merged, count: count - 1, votes: others };
}
