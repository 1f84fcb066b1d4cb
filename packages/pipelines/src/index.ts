export {
  asTheyAre,
  binaryKeys,
  cumulativeVectors,
  deltaBic,
  eigengap,
  elbow,
  emGmm,
  farthestMeans,
  findRepeats,
  finest,
  firstOver,
  gaussianLink,
  gaussianPool,
  gmmViterbi,
  graphDistance,
  hintedDistance,
  hintedWhiten,
  keyDistance,
  nearestKey,
  neighbourGraph,
  noKbm,
  noLink,
  noRepeats,
  noResegmentation,
  oneSpeakerTest,
  partitionTurns,
  rootCounts,
  seedStart,
  stopDistance,
  tTest,
  topGaussians,
  uniformStart,
  viterbi,
  wardStart,
  whiten,
} from '@diarist/binary-key';
export { ahc, embeddingLink, graphAhc, mergeVoices, pyannoteAhc, spectral } from '@diarist/clustering';
export { combineAnnotations, doverLap, type CombineOptions, type DoverLapOptions } from '@diarist/clustering';
export { audioFromSamples } from '@diarist/core';
export { closedSetNetwork, pitNetwork, windowedDiarizer } from '@diarist/diarizer';
export { adaptivePool, bigru, cnn, fusion, onnxEncoder, waveform } from '@diarist/encoders';
export {
  beatsFbank,
  dcaseMel,
  energy,
  kaldiFbank,
  levelledMfcc,
  levelVoicing,
  logMel,
  mfcc,
  sceneMel,
  spectrum,
  trackedMel,
  whisperMel,
} from '@diarist/features';
export type { Outcome } from './batch-task.js';
export { locatePlugin } from './locate-plugin.js';
export { isSealed, moduleFiles } from './module-files.js';
export type { PlainStage } from './plain-stage.js';
export { configure, portableSpec, configureStage, type Pipeline, type PipelineFunction } from './configure.js';
export type { Origin, StageConfig } from './build-stage.js';
export * from './combine-preset.js';
export { checkFit } from './check-fit.js';
export * from './defaults.js';
export { describeStage, type StageDescription } from './describe-stage.js';
export { diarize, diarizeWith } from './diarize.js';
export { fetchModels } from './fetch-models.js';
export { withEmbedding, type NamingOptions } from './naming.js';
export { withAudio, type AudioInput } from './with-audio.js';
export { diarizeAll, type BatchOptions } from './diarize-all.js';
export * from './encoder-presets.js';
export { findRecordings, type BatchItem } from './find-recordings.js';
export { anchored, loadConfig, withValue } from './load-config.js';
export { loadPipeline, readPipelineConfig } from './load-pipeline.js';
export type { DiarizeOptions, DumpOptions } from './options.js';
export * from './network-presets.js';
export * from './key-presets.js';
export * from './pyannote-preset.js';
export * from './reference-stages.js';
export * from './sound-presets.js';
export { hybrid } from './hybrid-preset.js';
export * from './speaker-presets.js';
export { trainedModel } from './trained-model.js';
export { builtInStage, STAGES } from './stages.js';
export {
  MODEL_FILES,
  MODEL_FORMAT,
  modelRate,
  readingRate,
  readModelConfig,
  slowFactor,
  type ModelConfig,
} from './model-config.js';
export { modelFolder } from './model-folder.js';
export { buildKbm } from './build-kbm.js';
export { savedEmbeddings } from './saved-embeddings.js';
export * from './saved-kbm.js';
export { pyannoteVbx, vbx } from './vbx.js';
export { frameModel } from './frame-model.js';
export * from './frame-networks.js';
export * from './x-vector-presets.js';
export { groupRecordings } from './group-recordings.js';
export { channels } from './channels-preset.js';
export { mixed, nearestSegment, shortPauses } from '@diarist/speakers';
export * from './open-stream.js';
export { toTransformStream, type Piece, type TurnStream } from '@diarist/speakers';
export { readSchema } from './read-schema.js';
