import { pyannoteAhc } from '@diarist/clustering';
import type { AnyKind, AnyStageFactory } from '@diarist/core';
import * as diarizer from '@diarist/diarizer';
import { mixed, nearestSegment, shortPauses, withEmbeddings } from '@diarist/speakers';
import { channels } from './channels-preset.js';
import { combine } from './combine-preset.js';
import { frameModel } from './frame-model.js';
import { hybrid } from './hybrid-preset.js';
import { binaryKey, binaryKey2011, binaryKey2018, gmmBic } from './key-presets.js';
import { pyannote, pyannoteWindows } from './pyannote-preset.js';
import { savedEmbeddings } from './saved-embeddings.js';
import * as sounds from './sound-presets.js';
import * as speakers from './speaker-presets.js';
import { STEPS } from './steps.js';
import { trainedModel } from './trained-model.js';
import { pyannoteVbx } from './vbx.js';
import * as xVector from './x-vector-presets.js';

/** The built-in stages, which a configuration can name. */
export const STAGES: readonly AnyStageFactory[] = [
  xVector.xVector,
  binaryKey,
  binaryKey2011,
  binaryKey2018,
  gmmBic,
  hybrid,
  speakers.cascade,
  speakers.neural,
  pyannote,
  combine,
  channels,
  xVector.stream,
  sounds.events,
  sounds.eventsWhisper,
  sounds.eventsWild,
  sounds.eventsPaper,
  sounds.sed,
  sounds.sedPaper,
  diarizer.windowedDiarizer,
  withEmbeddings,
  savedEmbeddings,
  trainedModel,
  frameModel,
  xVector.xVectorSpeech,
  xVector.xVectorOverlap,
  xVector.xVectorEmbedding,
  xVector.pooled,
  xVector.frameViterbi,
  nearestSegment,
  xVector.unsurePauses,
  shortPauses,
  xVector.ownSpeech,
  mixed,
  ...STEPS,
  pyannoteWindows,
  pyannoteAhc,
  pyannoteVbx,
];

/** The built-in stage of a name, if there is one. Stages of different kinds may share a name. */
export function builtInStage(name: string, kind?: Pick<AnyKind, 'name'>): AnyStageFactory | undefined {
  return STAGES.find(
    ({ definition }) => definition.name === name && definition.kind.name === (kind ?? definition.kind).name,
  );
}
