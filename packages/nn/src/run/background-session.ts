import { DiaristError, messageOf } from '@diarist/core';
import { SESSION_WORKER_URL } from '../session-worker-url.js';
import type { Session, SessionOptions, Tensors } from './session.js';

/**
 * Opens a model in threads of its own, so that runs do not block this one. With several `copies`, as many runs go on at once.
 * The threads end when they have been idle a while.
 */
export async function openBackgroundSession(
  model: Uint8Array | string,
  options: SessionOptions = {},
  copies = 1,
): Promise<Session> {
  const { Piscina } = await import('piscina');
  const pool = new Piscina<Tensors | undefined, unknown>({
    filename: SESSION_WORKER_URL,
    workerData: { model, options },
    minThreads: 0,
    maxThreads: copies,
    idleTimeout: 10_000,
    concurrentTasksPerWorker: 2,
    execArgv: [],
  });
  const ask = (tensors?: Tensors) =>
    pool.run(tensors).catch((error: unknown) => {
      throw new DiaristError(messageOf(error));
    });
  const [described] = await Promise.all(Array.from({ length: copies }, () => ask()));
  return { ...(described as Omit<Session, 'run'>), run: (inputs) => ask(inputs) as Promise<Tensors> };
}
