import type { RunOptions } from '@diarist/core';
import type { Queue } from 'bullmq';
import { setTimeout as sleep } from 'node:timers/promises';
import { aborted } from 'node:util';
import { digest } from '../cache/digest.js';
import { CODE } from '../generated/build.js';
import type { Job, Outcome } from '../runs/job.js';
import { connect, isRefusal, loadBullmq, QUEUE, unusable } from './connect.js';

/** What goes through the queue. */
export interface QueuedJob extends Job {
  readonly code: string;
}

/** The most jobs of one run that are in Redis at a time. */
const WINDOW = 500;
const POLL_MILLISECONDS = 50;
const REFILL_MILLISECONDS = 3000;
/** How long Redis keeps a result that nobody has fetched, as after a run was killed. */
const KEPT = { age: 24 * 3600 };

type Telling = Pick<RunOptions, 'signal' | 'onWarning'>;

/** Takes a job's outcomes. */
export type OnDone = (job: Job, outcomes: readonly Outcome[]) => void;

/**
 * The queue of one experiment. It connects for the first jobs and stays connected, so that a Redis that is away between two rounds
 * of a search is waited for.
 */
export function openQueue(url: string, options: Telling) {
  const open = async () => {
    const { Queue } = loadBullmq();
    const redis = await connect(url, options.onWarning);
    return { redis, queue: new Queue<QueuedJob, Outcome[]>(QUEUE, redis).on('error', () => undefined) };
  };
  let opened: ReturnType<typeof open> | undefined;
  return {
    submit: async (jobs: readonly Job[], onDone: OnDone): Promise<void> => {
      const { queue } = await (opened ??= open());
      await submit(jobs, queue, options, onDone).catch((error: unknown) => {
        throw isRefusal(error) ? unusable(url, error) : error;
      });
    },
    async close(): Promise<void> {
      const own = await opened?.catch(() => undefined);
      own?.redis.connection.disconnect();
      await own?.queue.close().catch(() => undefined);
    },
  };
}

/**
 * Has workers do the jobs. A job's id is a hash of its work, and this side keeps the list of what is open. So a job can be added
 * again at any time, which is all that it takes to outlive a Redis that forgets, and each result is taken once.
 */
async function submit(
  jobs: readonly Job[],
  queue: Queue<QueuedJob, Outcome[]>,
  { signal, onWarning }: Telling,
  onDone: OnDone,
): Promise<void> {
  const open = new Map<string, Job[]>();
  for (const job of jobs) {
    const id = `job-${digest([CODE, { ...job, run: '' }])}`;
    open.set(id, [...(open.get(id) ?? []), job]);
  }

  async function work() {
    let [added, refillAt, hasWarned] = [new Set<string>(), 0, false];
    while (open.size > 0 && !signal?.aborted) {
      if (performance.now() > refillAt) {
        if (refillAt > 0 && !hasWarned && (hasWarned = await isDeserted()))
          onWarning?.('No worker is connected. Start one with: diarist worker --queue REDIS_URL');
        [added, refillAt] = [new Set(), performance.now() + REFILL_MILLISECONDS];
      }
      const fresh = [];
      for (const [jobId, [job]] of open) {
        if (added.size >= WINDOW) break;
        const opts = { jobId, removeOnComplete: KEPT, removeOnFail: KEPT };
        if (!added.has(jobId)) fresh.push({ name: job.recording.id, data: { ...job, code: CODE }, opts });
        added.add(jobId);
      }
      if (fresh.length > 0) await queue.addBulk(fresh);

      const ended = (await queue.getRanges(['completed', 'failed'], 0, -1)).filter((id) => open.has(id));
      await Promise.all(ended.map(take));
      for (const id of ended) added.delete(id);
      if (ended.length === 0) await sleep(POLL_MILLISECONDS);
    }
  }

  /** A user who may not list Redis's clients can still see that jobs wait, and that none is being done. */
  async function isDeserted() {
    const workers = await queue.getWorkersCount().catch(() => undefined);
    if (workers !== undefined) return workers === 0;
    const { waiting, active, completed, failed } = await queue.getJobCounts('waiting', 'active', 'completed', 'failed');
    return waiting > 0 && active + completed + failed === 0;
  }

  async function take(id: string) {
    const queued = await queue.getJob(id);
    if (!queued?.finishedOn) return;
    const twins = open.get(id) ?? [];
    const error = `a worker gave up on it: ${queued.failedReason}`;
    const failed = queued.data.systems.map(() => ({ error, isRefused: error.includes(': this worker ') }));
    const outcomes = Array.isArray(queued.returnvalue) ? queued.returnvalue : failed;
    // A failure that an earlier run left behind may have been mended since.
    if (queued.data.run === twins[0].run || outcomes.every(({ error }) => error === undefined)) {
      open.delete(id);
      for (const job of twins) onDone(job, outcomes);
    }
    await queue.remove(id);
  }

  // A command to a Redis that is away would never settle.
  await Promise.race([work(), ...(signal ? [aborted(signal, open)] : [])]);
  signal?.throwIfAborted();
}
