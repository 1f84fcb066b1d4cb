import * as keys from '@diarist/binary-key';
import type { AnyStageFactory } from '@diarist/core';
import * as features from '@diarist/features';
import { binaryKey } from './presets.js';

/** The built-in stages, which a configuration can name. */
export const STAGES: readonly AnyStageFactory[] = [
  binaryKey,
  features.spectrum,
  features.logMel,
  features.mfcc,
  features.levelVoicing,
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
];
