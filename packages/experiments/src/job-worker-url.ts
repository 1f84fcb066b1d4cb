/** The path holds from the sources, from `dist` and from the command line's bundle. */
export const JOB_WORKER_URL = new URL('../dist/job-worker.js', import.meta.url).href;
