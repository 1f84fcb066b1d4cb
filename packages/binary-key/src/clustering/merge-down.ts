import type { Context, CountRange, Filled, Tensor } from '@diarist/core';
import type { Candidate } from '../kinds.js';
import type { keySlots } from '../slots.js';
import type { Evidence } from './evidence.js';
import { mergeClusters, repartition, toPartition, type Partition } from './partition.js';

/** Blocks are reassigned once the clusters are down to this share: after every merge when few are left. */
const RESEGMENT_AT = 0.76;

/** Makes the first clusters and merges the nearest two, down to the fewest allowed. Returns every partition on the way. */
export async function mergeDown(
  evidence: Evidence,
  speakers: CountRange,
  stages: Pick<Filled<typeof keySlots>, 'start' | 'resegment' | 'distance'>,
  context: Context,
): Promise<Candidate[]> {
  const resegment = async (partition: Partition) => {
    if (partition.count === 1) return partition;
    const better = repartition(evidence, partition, await context.call(stages.resegment, { evidence, partition }));
    // Resegmentation may empty clusters, but not ones that the caller asked for.
    return better.count >= speakers.min ? better : partition;
  };

  let partition = toPartition(evidence, await context.call(stages.start, { evidence, speakers }));
  partition = await resegment(await resegment(partition));
  let resegmentedAt = partition.count;
  const candidates: Candidate[] = [];
  while (partition.count > speakers.min) {
    const { kept, absorbed, distance } = nearestPair(await context.call(stages.distance, { evidence, partition }));
    candidates.push({ partition, distance });
    partition = mergeClusters(partition, kept, absorbed);
    if (partition.count > RESEGMENT_AT * resegmentedAt) continue;
    partition = await resegment(partition);
    resegmentedAt = partition.count;
  }
  return [...candidates, { partition, distance: Infinity }];
}

function nearestPair({ data, shape: [count] }: Tensor) {
  let nearest = { kept: 0, absorbed: 1, distance: Infinity };
  for (let kept = 0; kept < count; kept++) {
    for (let absorbed = kept + 1; absorbed < count; absorbed++) {
      if (data[kept * count + absorbed] < nearest.distance)
        nearest = { kept, absorbed, distance: data[kept * count + absorbed] };
    }
  }
  return nearest;
}
