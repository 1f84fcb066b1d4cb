import { defineStage, featuresKind, slot } from '@diarist/core';
import * as nn from '@diarist/nn';
import { adaptivePool, normalizeOption } from '../pretrained/adaptive-pool.js';

/** A frozen encoder's frames beside a trained one's. */
export const fusion = defineStage({
  name: 'fusion',
  kind: nn.encoderKind,
  description: "An encoder's frames, followed by a frozen encoder's, which are average-pooled to the same number.",
  options: {
    normalize: normalizeOption,
  },
  slots: {
    encoder: slot(nn.encoderKind, 'The trained encoder, which sets the frame rate.'),
    frozen: slot(featuresKind, 'The pretrained encoder.'),
  },
  async run(wiring, { normalize, encoder, frozen }, context) {
    const { value, step } = await context.call(encoder, wiring);
    const pooled = await wiring.read(adaptivePool({ frames: value.shape[1], normalize, features: frozen }), {
      frozen: true,
    });
    return { value: nn.concat([value, pooled.value], 2), step };
  },
});
