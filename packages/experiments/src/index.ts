export { analyzeErrors, analyzeSources, type ErrorRates, type RowNames, type SourceErrors } from './analyses/errors.js';
export { analyzeRepeats, classifyRepeat, type RepeatOutcome } from './analyses/repeats.js';
export type { StudyOptions } from './analyses/study.js';
export { analyzeThresholds, drawThresholds, type ThresholdErrors } from './analyses/thresholds.js';
export { readClips, type Clip, type ClipSource } from './data/read-clips.js';
export { readDataset, type DatasetItem, type DatasetSource } from './data/read-dataset.js';
export type { Manifest } from './dmix/manifest.js';
export { mix, type MixedSet, type MixRunOptions } from './dmix/mix.js';
export { train, type TrainingResult, type TrainingStatus, type TrainOptions } from './training/train.js';
