import { frameSpan, row, rowRange, takeRows, type LabelledSegment, type Tensor } from '@diarist/core';
import { addVotes, countVotes, nearestPieces, type Evidence } from './evidence.js';

/** A cluster for each block. Clusters are numbered from 0, and none is empty. */
export interface Partition {
  readonly labels: Int32Array;
  readonly count: number;
  /** `[clusters, members]`: each cluster's votes. */
  readonly votes: Tensor;
}

/** The partition that labels of the blocks give. */
export function toPartition(evidence: Evidence, labels: Int32Array): Partition {
  return withoutEmpty(labels, countVotes(evidence, evidence.blocks, labels, greatest(labels) + 1));
}

/** The same, from an earlier partition: only the votes of the blocks that have moved are counted again. */
export function repartition(evidence: Evidence, before: Partition, labels: Int32Array): Partition {
  if (greatest(labels) >= before.count) return toPartition(evidence, labels);
  const votes = { ...before.votes, data: before.votes.data.slice() };
  for (let i = 0; i < labels.length; i++) {
    if (labels[i] === before.labels[i]) continue;
    addVotes(evidence, evidence.blocks[i], votes.data, before.labels[i], -1);
    addVotes(evidence, evidence.blocks[i], votes.data, labels[i], 1);
  }
  return withoutEmpty(labels, votes);
}

/** The partition with two clusters as one. `kept` is the lower number. */
export function mergeClusters(before: Partition, kept: number, absorbed: number): Partition {
  const numbers = new Int32Array(before.count).map((_, label) =>
    label === absorbed ? kept : label - Number(label > absorbed),
  );
  const votes = { ...before.votes, data: before.votes.data.slice() };
  const [to, from] = [row(votes, kept), row(votes, absorbed)];
  for (let member = 0; member < to.length; member++) to[member] += from[member];
  votes.data.copyWithin(absorbed * to.length, (absorbed + 1) * to.length);
  return {
    labels: renumber(before.labels, numbers),
    count: before.count - 1,
    votes: rowRange(votes, 0, before.count - 1),
  };
}

/** Each segment's cluster: that of the block in its middle. */
export function segmentLabels({ segments, blocks }: Evidence, { labels }: Partition): Int32Array {
  return renumber(nearestPieces(segments, blocks), labels);
}

/** A partition as turns, labelled by the clusters' numbers. */
export function partitionTurns(evidence: Evidence, { labels }: Partition): LabelledSegment[] {
  const turns: { first: number; end: number; label: number }[] = [];
  evidence.blocks.forEach(({ first, end }, t) => {
    const last = turns.at(-1);
    if (last?.end === first && last.label === labels[t]) last.end = end;
    else turns.push({ first, end, label: labels[t] });
  });
  return turns.map(({ first, end, label }) => ({ ...frameSpan(evidence, first, end), label: String(label) }));
}

function withoutEmpty(labels: Int32Array, votes: Tensor): Partition {
  const numbers = new Int32Array(votes.shape[0]);
  const kept = [...numbers.keys()].filter((label) => labels.includes(label));
  kept.forEach((label, number) => (numbers[label] = number));
  return { labels: renumber(labels, numbers), count: kept.length, votes: takeRows(votes, kept) };
}

/** Each label's entry in `numbers`. */
export function renumber(labels: Int32Array, numbers: Int32Array): Int32Array {
  const renumbered = new Int32Array(labels.length);
  for (let i = 0; i < labels.length; i++) renumbered[i] = numbers[labels[i]];
  return renumbered;
}

function greatest(labels: Int32Array): number {
  let most = 0;
  for (let i = 0; i < labels.length; i++) if (labels[i] > most) most = labels[i];
  return most;
}
