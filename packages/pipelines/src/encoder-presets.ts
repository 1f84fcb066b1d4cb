import { definePreset } from '@diarist/core';
import { beatsEncoder, cnn, whisperEncoder } from '@diarist/encoders';
import { beatsFbank, dcaseMel, sceneMel, whisperMel } from '@diarist/features';

/** Whisper's encoder with its own front end. */
export const whisper = definePreset(whisperEncoder, {
  ...whisperEncoder.definition,
  config: { features: whisperMel() },
});

/** BEATs with its own front end. */
export const beats = definePreset(beatsEncoder, { ...beatsEncoder.definition, config: { features: beatsFbank() } });

/** The CNN of the shipped models. */
export const sceneCnn = definePreset(cnn, {
  name: 'scene-cnn',
  description: 'The small CNN of the shipped models: four strided blocks over scene-mel.',
  config: { features: sceneMel(), planes: 2, strides: [[2, 2], [1, 2], [1, 2], [1, 2]] }, // prettier-ignore
});

/** The CNN of the DCASE 2024 task 4 baseline. */
export const dcaseCnn = definePreset(cnn, {
  name: 'dcase-cnn',
  description: 'The CNN of the DCASE 2024 task 4 baseline: seven gated blocks, to 128 channels every 64 ms.',
  config: {
    features: dcaseMel(),
    filters: [16, 32, 64, 128, 128, 128, 128],
    pools: [[2, 2], [2, 2], [1, 2], [1, 2], [1, 2], [1, 2], [1, 2]], // prettier-ignore
    activation: 'gate',
    dropout: 0.2,
  },
});
