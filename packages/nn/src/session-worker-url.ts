/** The path holds from the sources, from `dist` and from the command line's bundle. */
export const SESSION_WORKER_URL = new URL('../dist/session-worker.js', import.meta.url).href;
