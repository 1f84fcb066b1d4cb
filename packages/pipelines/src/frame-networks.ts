import { definePreset } from '@diarist/core';
import * as diarizer from '@diarist/diarizer';
import * as encoders from '@diarist/encoders';
import { spectrum, trackedMel } from '@diarist/features';

/** The TDNN of the shipped speaker embedding. */
export const tdnn = definePreset(encoders.tdnn, { ...encoders.tdnn.definition, config: { features: trackedMel() } });

/** The shipped speech and overlap network. */
export const speechNetwork = definePreset(diarizer.speechNetwork, {
  ...diarizer.speechNetwork.definition,
  config: {
    encoder: tdnn({
      features: trackedMel({
        bands: 132,
        range: 70,
        release: 2,
        ahead: 0.08,
        rise: 8,
        // A window this long resolves a man's harmonics, and two voices show as two series of them.
        spectrum: spectrum({ window: 0.064, step: 0.04, skipSilence: false }),
      }),
      planes: 2,
      convolutions: [
        [16, 4],
        [40, 4],
      ],
      width: 72,
      dilations: [1, 2, 4, 8, 16, 1],
    }),
  },
});

/** The shipped speaker embedding's network. */
export const embeddingNetwork = definePreset(diarizer.embeddingNetwork, {
  ...diarizer.embeddingNetwork.definition,
  config: { encoder: tdnn() },
});
