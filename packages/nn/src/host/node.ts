// All that this package takes from Node. A build for browsers has `browser.ts` in its place.
import { DiaristError, InputError, messageOf, type Context } from '@diarist/core';
import { statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { isMainThread } from 'node:worker_threads';
import type * as Ort from 'onnxruntime-node';
import { SESSION_WORKER_URL } from '../session-worker-url.js';
import { missingRuntime } from './missing-runtime.js';

/**
 * The path of a weights file. A local path is returned as it is. `hf://owner/name@revision/file` is downloaded into
 * the Hugging Face cache, and the network is not asked again unless the copy there no longer has its hash. After
 * `#sha256=` comes a hash that the file must have, whatever the hub says. If that fails, the error says in which `way`
 * to give the file.
 */
export async function fetchWeights(source: string, context: Context, way?: string): Promise<string> {
  if (!source.startsWith('hf:')) return source;
  return (await import('../weights/fetch-weights.js')).fetchFromHub(source, context, way);
}

/** A worker's caller has already shared the cores out. */
export const mayStartThreads = isMainThread;

/** The bytes of a file; in a browser, of an address. */
export function readBytes(source: string | URL): Promise<Uint8Array> {
  return readFile(source);
}

/** What changes when a file does. */
export function versionOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new InputError(`${path}: there is no such file.`);
  return `${stats.size} ${stats.mtimeMs}`;
}

/** onnxruntime-node, or an error that says how to get it. */
export function loadRuntime(): typeof Ort {
  process.env.ORT_DISABLE_TELEMETRY = '1';
  try {
    return createRequire(import.meta.url)('onnxruntime-node') as typeof Ort;
  } catch (error) {
    throw new DiaristError(missingRuntime(messageOf(error).split('\n')[0], process));
  }
}

/** Threads that run `session-worker.ts`, and end when they have been idle a while. It gives the way to ask them. */
export async function startThreads<Task>(
  threads: number,
  tasksEach: number,
  workerData?: unknown,
): Promise<(task?: Task) => Promise<unknown>> {
  const { Piscina } = await import('piscina');
  const pool = new Piscina<Task | undefined, unknown>({
    filename: SESSION_WORKER_URL,
    workerData,
    minThreads: 0,
    maxThreads: threads,
    idleTimeout: 10_000,
    concurrentTasksPerWorker: tasksEach,
    execArgv: [],
  });
  return (task) =>
    pool.run(task).catch((error: unknown) => {
      throw new DiaristError(messageOf(error));
    });
}
