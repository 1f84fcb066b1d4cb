import { DiaristError } from '@diarist/core';
import type { BatchResult } from '@diarist/diarizer';
import { startPool } from '@diarist/io';
import { setFlagsFromString } from 'node:v8';
import { SHARD_WORKER_URL } from '../shard-worker-url.js';
import type { Plan, ShardResult, ShardTask } from './shard-task.js';

/**
 * V8 collects a whole heap once it has grown by a tenth, typed arrays included. A thread's heap is so small that each shard
 * would cause that, for a quarter of its time. 0 is V8's own rule.
 */
function letHeapsGrow(percent: number): void {
  setFlagsFromString(`--heap-growing-percent=${percent}`);
}

/** The most shards that a thread makes ready. One that is early then has work until the others have caught up. */
const MOST_AHEAD = 2;

/** Floats that all threads see. */
export function sharedFloats(length: number): Float32Array {
  return new Float32Array(new SharedArrayBuffer(4 * length));
}

/**
 * Starts threads that work through batches at the given shared weights. A batch is cut into the same shards, which are
 * summed in the same order, however many threads there are. The threads take the shards in turn, and each makes its next
 * ones ready while it would wait for the others and for the optimizer. So a batch of one shard can use two threads.
 */
export async function startShardPool(given: Plan, weights: Float32Array, threads: number) {
  const count = given.recipe.batch / given.recipe.shard;
  const json = new TextEncoder().encode(JSON.stringify(given));
  const plan = new Uint8Array(new SharedArrayBuffer(json.length));
  plan.set(json);
  const gradients = Array.from({ length: count }, () => sharedFloats(weights.length));
  const mean = new Float32Array(weights.length);
  const workers = await Promise.all(
    Array.from({ length: Math.min(threads, 2 * count) }, () =>
      startPool<ShardTask, ShardResult>(SHARD_WORKER_URL, 1, 1),
    ),
  );
  const run = (shard: number, gradient?: Float32Array) =>
    workers[shard % workers.length].run({ plan, shard, weights, gradient });
  const lead = Math.max(workers.length, Math.min(count, MOST_AHEAD * workers.length));
  let ahead: Promise<unknown> | undefined;

  const batch = async (step: number): Promise<BatchResult & { filtered: number }> => {
    const shards = gradients.map((gradient, i) => run((step - 1) * count + i, gradient));
    // A shard that cannot be made fails when its turn comes.
    ahead = Promise.allSettled(Array.from({ length: lead }, (_, i) => run(step * count + i)));
    const results = await Promise.all(shards);
    // Not before the threads have started, since any change of flags makes Node compile its own modules afresh.
    letHeapsGrow(800);
    let [loss, filtered] = [0, 0];
    for (const result of results) {
      if (result.error !== undefined) throw new DiaristError(result.error);
      [loss, filtered] = [loss + result.loss / count, filtered + result.filtered];
    }
    mean.set(gradients[0]);
    for (let i = 1; i < count; i++) blend(mean, gradients[i], 1 / (i + 1));
    return { loss, filtered, gradient: mean };
  };
  const destroy = async () => {
    letHeapsGrow(0);
    await ahead;
    await Promise.all(workers.map((worker) => worker.destroy()));
  };
  return { batch, destroy };
}

function blend(mean: Float32Array, next: Float32Array, share: number): void {
  for (let i = 0, n = mean.length; i < n; i++) mean[i] += share * (next[i] - mean[i]);
}
