import { startPool, threadCount } from '@diarist/io';
import { once } from 'node:events';
import { openStore, resolveCache } from '../cache/store.js';
import type { Task } from '../job-worker.js';
import { JOB_WORKER_URL } from '../job-worker-url.js';
import type { WorkOptions } from '../runs/conduct.js';
import type { Outcome } from '../runs/job.js';
import { admit, allowList } from './admit.js';
import { connect, isRefusal, loadBullmq, QUEUE, unusable } from './connect.js';

/** How a worker works. */
export interface WorkerOptions extends Pick<WorkOptions, 'threads' | 'cache' | 'onWarning'> {
  /** Ends it. The jobs that it held go to other workers. */
  readonly signal: AbortSignal;
  /** The modules, folders of modules and packages that jobs may name. By default none. */
  readonly allow?: readonly string[];
  /** Told once it takes jobs. */
  readonly onReady?: () => void;
  /** Told the recording of each job that it has done. */
  readonly onJob?: (id: string) => void;
}

/** A job goes back into the queue when its worker has been silent for about twice this many milliseconds. */
const HEARTBEAT = 4000;

/** Does the jobs in a queue, one on each thread, until it is stopped. It fails if Redis refuses what it must do. */
export async function work(url: string, options: WorkerOptions): Promise<void> {
  const { signal, allow = [], onWarning } = options;
  const threads = threadCount(options);
  const permit = allowList(allow);
  const cache = resolveCache(options.cache);
  const store = openStore(cache, onWarning);
  const { Worker } = loadBullmq();
  const redis = await connect(url, onWarning);

  const start = () => ({
    pool: startPool<Task, Outcome[]>(JOB_WORKER_URL, threads, 1),
    loaded: new Map<string, string>(),
    busy: 0,
  });
  let current = start();
  const doJob = async ({ data }: { data: unknown }) => {
    const { job, plugins } = await admit(data, permit, store);
    // A thread keeps the modules that it has loaded, so an edited plug-in needs new ones.
    if ([...plugins].some(([path, hash]) => (current.loaded.get(path) ?? hash) !== hash)) {
      if (current.busy === 0) void current.pool.then((pool) => pool.destroy());
      current = start();
    }
    const own = current;
    for (const [path, hash] of plugins) own.loaded.set(path, hash);
    own.busy++;
    try {
      const outcomes = await (await own.pool).run({ job, cache, threads: 1 });
      options.onJob?.(job.recording.id);
      return outcomes;
    } finally {
      if (--own.busy === 0 && own !== current) void own.pool.then((pool) => pool.destroy());
    }
  };

  const timing = {
    lockDuration: HEARTBEAT,
    lockRenewTime: HEARTBEAT / 4,
    stalledInterval: HEARTBEAT / 2,
    maxStalledCount: 3,
  };
  const worker = new Worker(QUEUE, doJob, {
    ...redis,
    concurrency: threads,
    drainDelay: 1,
    runRetryDelay: 500,
    ...timing,
  });
  // Any other error is of a Redis that is away, which is waited for.
  const refused = new AbortController();
  worker.on('error', (error) => {
    if (isRefusal(error)) refused.abort(unusable(url, error));
  });
  const ended = AbortSignal.any([signal, refused.signal]);
  worker.on('failed', (_, { message }) => onWarning?.(`A job failed: ${message}`));
  worker.on('drained', () => {
    store.prune();
  });
  await current.pool;
  if (!ended.aborted) options.onReady?.();
  if (!ended.aborted) await once(ended, 'abort');
  // Cut off first, so that the jobs in hand are not reported as failed.
  const closed = worker.close(true).catch(() => undefined);
  redis.connection.disconnect();
  await Promise.all([closed, (await current.pool).destroy()]);
  refused.signal.throwIfAborted();
}
