import * as keys from '@diarist/binary-key';
import { definePreset, defineStage } from '@diarist/core';
import * as speakers from '@diarist/speakers';
import { binaryKey } from './key-presets.js';
import { segmentation } from './speaker-presets.js';
import { xVector } from './x-vector-presets.js';

const { slots } = speakers.hybridDiarizer.definition as Required<typeof speakers.hybridDiarizer.definition>;
const hintedKeys = binaryKey({
  window: 900,
  distance: keys.hintedDistance(),
  select: keys.stopDistance({ threshold: -0.4, growth: 0.3 }),
});

/** A large network for speech and overlap, and small x-vectors or binary keys for identity. */
export const hybrid = definePreset(
  defineStage({
    ...speakers.hybridDiarizer.definition,
    slots: { ...slots, keys: { ...slots.keys, implied: hintedKeys } },
  }),
  {
    name: 'hybrid',
    description:
      'segmentation-3.0 does VAD and overlap detection, and `x-vector` decides who speaks. Options for `keys` without `use` make binary keys decide.',
    config: { model: segmentation(), keys: xVector() },
  },
);
