/** The path holds from the sources, from `dist` and from the command line's bundle. */
export const SHARD_WORKER_URL = new URL('../dist/shard-worker.js', import.meta.url).href;
