export {
  binaryKeys,
  farthestMeans,
  findRepeats,
  gaussianLink,
  graphDistance,
  neighbourGraph,
  rootCounts,
  stopDistance,
  topGaussians,
  viterbi,
  wardStart,
  whiten,
} from '@diarist/binary-key';
export { audioFromSamples } from '@diarist/core';
export { levelVoicing, logMel, mfcc, spectrum } from '@diarist/features';
export type { Outcome } from './batch-task.js';
export { configure, type Pipeline, type StageConfig } from './configure.js';
export { describeStage, type StageDescription } from './describe-stage.js';
export { diarize, type AudioInput } from './diarize.js';
export { diarizeAll, type BatchOptions } from './diarize-all.js';
export { findRecordings, type BatchItem } from './find-recordings.js';
export { loadPipeline } from './load-pipeline.js';
export type { DiarizeOptions } from './options.js';
export { binaryKey } from './presets.js';
export { STAGES } from './stages.js';
