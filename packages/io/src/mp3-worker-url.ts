/** The worker's compiled file. The path holds from the sources, from `dist` and from the command line's bundle. */
export const mp3WorkerUrl = new URL('../dist/mp3-worker.js', import.meta.url).href;
