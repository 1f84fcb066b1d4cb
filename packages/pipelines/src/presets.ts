import { keyDiarizer } from '@diarist/binary-key';
import { definePreset } from '@diarist/core';
import { levelVoicing, mfcc } from '@diarist/features';

/** The default pipeline: binary keys over MFCCs. It has no weights, and downloads nothing. */
export const binaryKey = definePreset(keyDiarizer, {
  name: 'binary-key',
  description: 'The default: binary keys over MFCCs. It has no weights, and downloads nothing.',
  config: { features: mfcc(), speech: levelVoicing() },
});
