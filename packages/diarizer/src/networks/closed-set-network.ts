import { defineStage, slot } from '@diarist/core';
import * as nn from '@diarist/nn';
import * as z from 'zod';
import { binaryCrossEntropy, meanLoss } from './losses.js';
import { networkKind, type Network } from './network.js';

/** The length of a median filter, in frames. */
export const medianLength = z
  .int()
  .min(1)
  .max(255)
  .refine((length) => length % 2 === 1, 'It must be odd');

/** Sound event detection: one channel for each class of the training data. */
export const closedSetNetwork = defineStage({
  name: 'closed-set-network',
  kind: networkKind,
  description:
    'Sound event detection: a linear layer over an encoder, with a channel for each class that it is trained on.',
  options: {
    medians: z
      .record(z.string(), medianLength)
      .default({})
      .describe("Frames in a class's median filter. For a class that is not here, validation chooses."),
  },
  slots: { encoder: slot(nn.encoderKind, 'The frames to classify.') },
  async run({ scope, read, classes }, { medians, encoder }, context): Promise<Network> {
    const { value, step } = await context.call(encoder, { scope: scope.in('encoder'), read });
    const logits = nn.linear(scope.in('head').in('classes'), value, classes);
    return {
      outputs: scope.training ? { logits } : { activities: nn.sigmoid(logits) },
      frames: value.shape[1],
      step,
      capacity: Infinity,
      closedSet: { medians },
      loss: (outputs, targets) =>
        meanLoss(outputs, ['logits'], targets, (parts, target, weight) =>
          binaryCrossEntropy(parts.logits, target.activity, target.classes, weight),
        ),
    };
  },
});
