import { startPool } from '@diarist/io';
import pMap from 'p-map';
import type { Task } from '../job-worker.js';
import { JOB_WORKER_URL } from '../job-worker-url.js';

/**
 * Does a piece of work for each item, so many at a time, in threads that start afresh: they load each plug-in as it is now, and
 * one that crashes takes only its own task with it.
 */
export async function inThreads<Item>(
  items: readonly Item[],
  { lanes, signal }: { readonly lanes: number; readonly signal?: AbortSignal },
  work: (item: Item, run: (task: Task) => Promise<unknown>) => Promise<void>,
): Promise<void> {
  if (items.length === 0) return;
  const pool = await startPool<Task, unknown>(JOB_WORKER_URL, lanes, 1);
  try {
    // A task waits for each thread, so that none idles while this one is busy.
    await pMap(items, (item) => work(item, (task) => pool.run(task)), { concurrency: 2 * lanes, signal });
  } finally {
    await pool.destroy();
  }
}
