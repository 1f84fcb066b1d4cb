import { DiaristError } from '@diarist/core';
import type { BatchResult } from '@diarist/diarizer';
import { startPool } from '@diarist/io';
import { SHARD_WORKER_URL } from '../shard-worker-url.js';
import type { Plan, ShardResult, ShardTask } from './shard-task.js';

/** Floats that all threads see. */
export function sharedFloats(length: number): Float32Array {
  return new Float32Array(new SharedArrayBuffer(4 * length));
}

/**
 * Starts threads that work through batches at the given shared weights. A batch is cut into the same shards, which are
 * summed in the same order, however many threads there are.
 */
export async function startShardPool(given: Plan, weights: Float32Array, threads: number) {
  const count = given.recipe.batch / given.recipe.shard;
  const json = new TextEncoder().encode(JSON.stringify(given));
  const plan = new Uint8Array(new SharedArrayBuffer(json.length));
  plan.set(json);
  const gradients = Array.from({ length: count }, () => sharedFloats(weights.length));
  const mean = new Float32Array(weights.length);
  const pool = await startPool<ShardTask, ShardResult>(SHARD_WORKER_URL, Math.min(threads, count), 1);

  const batch = async (step: number): Promise<BatchResult & { filtered: number }> => {
    const results = await Promise.all(
      gradients.map((gradient, i) => pool.run({ plan, shard: (step - 1) * count + i, weights, gradient })),
    );
    let [loss, filtered] = [0, 0];
    for (const result of results) {
      if (result.error !== undefined) throw new DiaristError(result.error);
      [loss, filtered] = [loss + result.loss / count, filtered + result.filtered];
    }
    mean.set(gradients[0]);
    for (let i = 1; i < count; i++) blend(mean, gradients[i], 1 / (i + 1));
    return { loss, filtered, gradient: mean };
  };
  return { batch, destroy: () => pool.destroy() };
}

function blend(mean: Float32Array, next: Float32Array, share: number): void {
  for (let i = 0, n = mean.length; i < n; i++) mean[i] += share * (next[i] - mean[i]);
}
