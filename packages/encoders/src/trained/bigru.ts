import { defineStage, slot } from '@diarist/core';
import * as nn from '@diarist/nn';
import * as z from 'zod';

/** A projection, and then a bidirectional GRU. */
export const bigru = defineStage({
  name: 'bigru',
  kind: nn.encoderKind,
  description: 'A linear projection of another encoder, and then a bidirectional GRU.',
  options: {
    width: z.int().min(1).max(4096).default(128).describe('The width that frames are projected to.'),
    hidden: z.int().min(1).max(2048).default(64).describe('The width of each direction.'),
    layers: z.int().min(1).max(8).default(1).describe('How many layers.'),
    residual: z.boolean().default(true).describe("Add each layer's input to its output."),
    dropout: z.number().min(0).max(0.9).default(0).describe('The share dropped before the projection and at the end.'),
  },
  slots: { encoder: slot(nn.encoderKind, 'The frames to read.') },
  check: ({ residual, width, hidden }) =>
    residual && width !== 2 * hidden ? 'needs a width of twice "hidden" for its residual' : undefined,
  async run(wiring, { width, hidden, layers, residual, dropout, encoder }, context) {
    const { value, step } = await context.call(encoder, wiring);
    const scope = wiring.scope.in('bigru');
    let x = nn.linear(scope.in('projection'), scope.dropout(value, dropout), width);
    for (let layer = 0; layer < layers; layer++) {
      const y = nn.bidirectionalGru(scope.in(`layer${layer}`), x, hidden);
      x = residual ? nn.add(x, y) : y;
    }
    return { value: scope.dropout(x, dropout), step };
  },
});
