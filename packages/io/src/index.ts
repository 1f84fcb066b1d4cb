export * from './labels/index.js';
export * from './audio/index.js';
export { findFiles, isFolder } from './files/find-files.js';
export { normalizeId, recordingId } from './files/recording-id.js';
export { fileIdentity, writeWhole } from './files/write-file.js';
export {
  checkWritable,
  guardOutputs,
  liesIn,
  unlessItBegins,
  type GuardedWrite,
  type GuardOptions,
  type Objection,
} from './files/guard.js';
export { referenceHiddenBy, unlessEarlierLabels, type LabelOutput } from './files/earlier-labels.js';
export type { Origin } from './files/stamp.js';
export { fileError } from './files/file-error.js';
export { checkFormat, type StoredFormat } from './files/stored-format.js';
export { readLimited, readText } from './files/read-text.js';
export * from './text-table.js';
export { startPool, threadCount, type WorkerPool } from './worker-pool.js';
export * from './live/live-audio.js';
