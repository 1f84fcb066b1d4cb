import { ConfigError, defineStage, featuresKind, slot } from '@diarist/core';
import * as nn from '@diarist/nn';
import * as z from 'zod';

const pairs = z.array(z.tuple([z.int().min(1).max(16), z.int().min(1).max(16)])).max(32);
const EPSILON = 1e-3;

/** Blocks of 3 x 3 convolution, batch normalisation, an activation, dropout and average pooling. */
export const cnn = defineStage({
  name: 'cnn',
  kind: nn.encoderKind,
  description: 'Blocks of 3 x 3 convolution, batch normalisation, an activation, dropout and average pooling.',
  options: {
    planes: z.int().min(1).max(16).default(1).describe('The features are this many planes, side by side.'),
    filters: z.array(z.int().min(1).max(2048)).min(1).max(32).default([32, 48, 64, 96]).describe('For each block.'),
    strides: pairs.default([]).describe("Each block's stride in time and in frequency. By default 1."),
    pools: pairs.default([]).describe("Each block's pooling in time and in frequency. By default none."),
    activation: z
      .enum(['relu', 'gate'])
      .default('relu')
      .describe('`gate` is the GLU of the DCASE baseline: a linear map of the channels, times their sigmoid.'),
    dropout: z.number().min(0).max(0.9).default(0).describe('The share dropped in each block.'),
  },
  slots: { features: slot(featuresKind, 'A spectrogram.') },
  async run({ scope, read }, { planes, filters, strides, pools, activation, dropout, features }) {
    const spectrogram = await read(features);
    const [batch, time, width] = spectrogram.value.shape;
    if (width % planes) throw new ConfigError(`cnn cannot cut features ${width} wide into ${planes} planes.`);
    // Time is the last axis, where it makes the longest runs in memory.
    let x = nn.reshape(nn.swap(spectrogram.value), [batch, planes, width / planes, time]);
    let { step } = spectrogram;
    filters.forEach((count, i) => {
      const block = scope.in(`block${i}`);
      const [stride, pool] = [strides, pools].map((list) => list.at(i)?.toReversed() ?? [1, 1]);
      const geometry = { kernel: [3, 3], padding: [1, 1], strides: stride };
      x = nn.convolution(block.in('conv'), x, { ...geometry, filters: count, bias: activation === 'gate' });
      x = nn.batchNorm(block.in('norm'), x, EPSILON);
      x = block.dropout(activation === 'gate' ? gate(block.in('gate'), x) : nn.relu(x), dropout);
      if (pool[0] * pool[1] > 1) x = nn.averageTiles(x, pool);
      if (x.shape.includes(0)) throw new ConfigError(`cnn has nothing left to pool in block ${i + 1}.`);
      step *= stride[1] * pool[1];
    });
    return { value: nn.swap(nn.reshape(x, [batch, x.shape[1] * x.shape[2], x.shape[3]])), step };
  },
});

function gate(scope: nn.Scope, x: nn.Value): nn.Value {
  return nn.mul(nn.convolution(scope, x, { filters: x.shape[1], kernel: [1, 1] }), nn.sigmoid(x));
}
