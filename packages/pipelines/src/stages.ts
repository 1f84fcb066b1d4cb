import * as keys from '@diarist/binary-key';
import type { AnyStageFactory } from '@diarist/core';
import * as diarizer from '@diarist/diarizer';
import * as encoders from '@diarist/encoders';
import * as features from '@diarist/features';
import { beats, dcaseCnn, sceneCnn, whisper } from './encoder-presets.js';
import * as networks from './network-presets.js';
import * as presets from './presets.js';
import { trainedModel } from './trained-model.js';

/** The built-in stages, which a configuration can name. */
export const STAGES: readonly AnyStageFactory[] = [
  presets.binaryKey,
  presets.events,
  presets.eventsWhisper,
  presets.eventsPaper,
  presets.sed,
  presets.sedPaper,
  diarizer.windowedDiarizer,
  features.spectrum,
  features.logMel,
  features.mfcc,
  features.sceneMel,
  features.dcaseMel,
  features.kaldiFbank,
  features.beatsFbank,
  features.whisperMel,
  encoders.waveform,
  whisper,
  beats,
  encoders.onnxEncoder,
  encoders.adaptivePool,
  features.levelVoicing,
  features.energy,
  keys.findRepeats,
  keys.whiten,
  keys.farthestMeans,
  keys.topGaussians,
  keys.binaryKeys,
  keys.rootCounts,
  keys.wardStart,
  keys.viterbi,
  keys.graphDistance,
  keys.neighbourGraph,
  keys.stopDistance,
  keys.gaussianLink,
  trainedModel,
  diarizer.embeddingLink,
  encoders.cnn,
  sceneCnn,
  dcaseCnn,
  encoders.fusion,
  encoders.bigru,
  diarizer.pitNetwork,
  diarizer.closedSetNetwork,
  networks.eventsNetwork,
  networks.eventsWhisperNetwork,
  networks.sedNetwork,
  networks.eventsPaperNetwork,
  networks.sedPaperNetwork,
];
