import { seededRandom } from '@diarist/core';
import { expect, test } from '@jest/globals';
import * as nn from '../index.js';
import { Scope, type Value } from '../index.js';

type Draw = (...shape: number[]) => Value;
const norm = (w: Draw, width: number) => ({ scale: w(width), shift: w(width), epsilon: 1e-3 });
const positive = (x: Value) => nn.add(nn.mul(x, x), 0.5);

const CASES: Record<string, (w: Draw, scope: Scope) => Value> = {
  add: (w) => nn.add(w(2, 3, 4), w(3, 1)),
  sub: (w) => nn.sub(w(1, 4), w(2, 3, 4)),
  mul: (w) => nn.mul(w(2, 1, 4), w(3, 4)),
  div: (w) => nn.div(w(3, 4), positive(w(3, 1))),
  sqrt: (w) => nn.sqrt(positive(w(5))),
  sigmoid: (w) => nn.sigmoid(w(5)),
  relu: (w) => nn.relu(w(12)),
  softmax: (w) => nn.softmax(w(2, 3, 4)),
  sum: (w) => nn.sum(w(2, 3, 4), [0, 2]),
  reshape: (w) => nn.mul(nn.reshape(w(2, 6), [4, 3]), w(3)),
  permute: (w) => nn.permute(w(2, 3, 4), [1, 2, 0]),
  concat: (w) => nn.concat([w(2, 1, 3), w(2, 4, 3)], 1),
  slice: (w) => nn.slice(w(2, 6, 3), 1, 1, 3),
  'a TDNN layer': (w) => nn.affine(nn.unfold(w(2, 7, 3), { taps: 3, dilation: 2 }), w(4, 9)),
  'a TDNN layer in one step': (w, scope) => nn.timeDelay(scope, w(2, 8, 3), 4, { taps: 3, dilation: 2 }),
  'a strided TDNN layer': (w, scope) => nn.timeDelay(scope, w(2, 9, 3), 4, { taps: 4, stride: 2 }),
  matmul: (w) => nn.matmul(w(3, 4), nn.swap(w(2, 5, 4))),
  affine: (w) => nn.affine(w(2, 3, 4), w(5, 4), w(5)),
  'layer normalisation': (w) => nn.normalizeLayer(w(2, 3, 5), norm(w, 5)),
  'batch normalisation': (w) => nn.normalizeBatch(w(2, 3, 2, 4), norm(w, 3)).y,
  convolution: (w) => nn.convolve(w(2, 2, 4, 5), w(3, 2, 3, 3), w(3), { padding: [1, 1] }),
  'strided convolution': (w) =>
    nn.convolve(w(2, 2, 6, 7), w(3, 2, 3, 2), undefined, { padding: [1, 0], strides: [2, 3] }),
  'convolution with strided rows': (w) =>
    nn.convolve(w(2, 2, 6, 5), w(3, 2, 3, 3), undefined, { padding: [1, 0], strides: [2, 1] }),
  'convolution with wide margins': (w) => nn.convolve(w(1, 2, 3, 4), w(2, 2, 1, 2), undefined, { padding: [0, 2] }),
  'a product that is carried over, and one that is worked out again': (w) =>
    nn.sigmoid(nn.affine(nn.sigmoid(nn.affine(nn.mul(w(1, 129), 0.3), w(2, 129))), w(3, 2))),
  'average pooling': (w) => nn.averageTiles(w(2, 2, 5, 7), [2, 3]),
  GRU: (w) => nn.gru(w(2, 5, 4), { input: w(2, 9, 4), recurrent: w(2, 9, 3), bias: w(2, 18) }),
  dropout: (w, scope) => scope.dropout(w(4, 5), 0.3),
  'the attention of a few queries': (w, scope) => nn.attention(scope, w(2, 1, 4), w(2, 5, 4), { heads: 2 }),
  'attention, which uses a value twice': (w, scope) => {
    const x = w(2, 3, 4);
    return nn.attention(scope.in('attention'), x, x, { heads: 2 });
  },
};

async function prepare(build: (typeof CASES)[string]) {
  const scope = new Scope(true);
  const y = build((...shape) => scope.weight(`w${scope.parameters.length}`, shape, { spread: 1 }), scope);
  const pass = await nn.prepareBackpropagation(scope, { y });
  const seed = {
    data: new Float32Array(nn.sizeOf(y.shape)).map(seededRandom(2)).map((x) => 2 * x - 1),
    shape: y.shape,
  };
  const lossOf = (outputs: nn.Tensors) => ({
    loss: outputs.y.data.reduce((sum, value, i) => sum + value * seed.data[i], 0),
    gradients: { y: seed },
  });
  const run = (weights: Float32Array, into = weights.slice()) =>
    pass({ weights, into, inputs: {}, random: seededRandom(3), lossOf });
  return { weights: nn.initialize(scope.parameters, 1), run };
}

test.each(Object.keys(CASES))('the gradient of %s matches finite differences in every element', async (name) => {
  const { weights, run } = await prepare(CASES[name]);
  const gradient = weights.slice();
  await run(weights, gradient);
  expect(gradient.some((value) => Math.abs(value) > 0.02)).toBe(true);
  const h = 4e-3;
  for (let i = 0; i < weights.length; i++) {
    const slope =
      ((await run(weights.with(i, weights[i] + h))) - (await run(weights.with(i, weights[i] - h)))) / (2 * h);
    expect(Math.abs(gradient[i] - slope)).toBeLessThan(1e-3 * (1 + Math.abs(slope)));
  }
});

test('no gradient passes a detached value', async () => {
  const { weights, run } = await prepare((w) => nn.add(nn.detach(w(3)), w(3)));
  const gradient = weights.slice();
  await run(weights, gradient);
  expect([...gradient].map(Boolean)).toEqual([false, false, false, true, true, true]);
});

test('an operator without a rule is refused, not skipped', async () => {
  await expect(prepare((w) => nn.tanh(w(3)))).rejects.toThrow('Tanh has no gradient');
});
