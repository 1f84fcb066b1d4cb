import { graphAhc } from '@diarist/clustering';
import { definePreset } from '@diarist/core';
import { levelVoicing, logMel, spectrum } from '@diarist/features';
import * as speakers from '@diarist/speakers';
import { frameModel } from './frame-model.js';

const counts = { model: frameModel({ task: 'speech' }) };
const voices = { model: frameModel({ task: 'embedding', cepstra: 32 }) };

/** The shipped speech network as any pipeline's speech detector. */
export const xVectorSpeech = definePreset(speakers.frameSpeech, {
  ...speakers.frameSpeech.definition,
  config: { ...counts, opinion: levelVoicing({ skipTones: true }) },
});

/** The times at which the shipped speech network hears two speak at once. */
export const xVectorOverlap = definePreset(speakers.frameOverlap, {
  ...speakers.frameOverlap.definition,
  config: counts,
});

/** The pauses within a turn, by how unsure the shipped speech network is. */
export const unsurePauses = definePreset(speakers.unsurePauses, {
  ...speakers.unsurePauses.definition,
  config: counts,
});

/** The shipped speaker embedding of an excerpt, for `cascade`, `neural` and naming. */
export const xVectorEmbedding = definePreset(speakers.meanEmbedding, {
  ...speakers.meanEmbedding.definition,
  config: { model: frameModel({ task: 'embedding' }) },
});

/** The shipped speaker embedding of each segment. */
export const pooled = definePreset(speakers.pooled, { ...speakers.pooled.definition, config: voices });

/** Resegmentation on the frames of the shipped speaker embedding. */
export const frameViterbi = definePreset(speakers.frameViterbi, {
  ...speakers.frameViterbi.definition,
  config: voices,
});

/** Each channel's own speech, by the shipped speech network. */
export const ownSpeech = definePreset(speakers.ownSpeech, {
  ...speakers.ownSpeech.definition,
  config: {
    speech: xVectorSpeech(),
    voicing: levelVoicing({ skipTones: true }),
    features: logMel({ bands: 24, low: 80, floor: 0, spectrum: spectrum({ skipSilence: false }) }),
  },
});

/** Two small networks and a clusterer, with nothing to download. */
export const xVector = definePreset(speakers.segmentDiarizer, {
  name: 'x-vector',
  description: 'A small VAD and overlap network, x-vectors of sliding windows, clustering and resegmentation.',
  config: {
    speech: xVectorSpeech(),
    overlap: xVectorOverlap(),
    representation: pooled(),
    cluster: graphAhc(),
    boundaries: frameViterbi(),
    pauses: unsurePauses(),
    channels: ownSpeech(),
  },
});

/** The same networks on audio that is still arriving. */
export const stream = definePreset(speakers.streamDiarizer, {
  ...speakers.streamDiarizer.definition,
  config: { speech: xVectorSpeech(), overlap: xVectorOverlap(), ...voices },
});
