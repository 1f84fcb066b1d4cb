import * as keys from '@diarist/binary-key';
import { mergeVoices } from '@diarist/clustering';
import { definePreset } from '@diarist/core';
import * as encoders from '@diarist/encoders';
import { KALDI_FRAMES, kaldiFbank, levelVoicing, mfcc, spectrum } from '@diarist/features';
import * as speakers from '@diarist/speakers';
import { binaryKey } from './key-presets.js';

/** pyannote's segmentation-3.0, with the weight-free detector as its second opinion. */
export const segmentation = definePreset(speakers.segmentation, {
  ...speakers.segmentation.definition,
  config: { opinion: levelVoicing({ skipTones: true }) },
});

const model = segmentation();

/** segmentation-3.0 as any pipeline's speech detector. */
export const neuralSpeech = definePreset(speakers.neuralSpeech, {
  ...speakers.neuralSpeech.definition,
  config: { model },
});

/** The times at which segmentation-3.0 hears two speak at once. */
export const neuralOverlap = definePreset(speakers.neuralOverlap, {
  ...speakers.neuralOverlap.definition,
  config: { model },
});

/** An ONNX speaker embedding over WeSpeaker's features. By default WeSpeaker's ResNet34-LM, from the hub. */
export const speakerEmbedding = definePreset(encoders.speakerEmbedding, {
  ...encoders.speakerEmbedding.definition,
  config: { features: kaldiFbank({ spectrum: spectrum({ ...KALDI_FRAMES, shape: 'hamming' }) }) },
});

const embedding = speakerEmbedding();

/** An ONNX speaker embedding of each segment. */
export const excerpts = definePreset(speakers.excerptRepresentation, {
  ...speakers.excerptRepresentation.definition,
  config: { embedding },
});

/** Binary keys propose, and a large speaker embedding decides. */
export const cascade = definePreset(speakers.cascadeDiarizer, {
  name: 'cascade',
  description:
    'The speech and overlap of hybrid. Keys propose clusters, and AHC of large speaker embeddings decides the merges.',
  config: {
    model,
    embedding,
    keys: binaryKey({
      features: mfcc(),
      start: keys.wardStart({ growth: 1.5 }),
      select: keys.finest(),
      link: keys.noLink(),
    }),
  },
});

/** Local segmentation and clustering of the local speakers. */
export const neural = definePreset(speakers.neuralDiarizer, {
  name: 'neural',
  description:
    'Local segmentation by segmentation-3.0, an embedding of two excerpts of each local speaker, and AHC of those.',
  // Windows overlap, so each second is embedded twice, and is half the evidence that it seems.
  config: { model, embedding, cluster: mergeVoices({ doubt: 1 }) },
});
