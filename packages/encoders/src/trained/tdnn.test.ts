import { createContext, seededRandom, zeros } from '@diarist/core';
import * as nn from '@diarist/nn';
import { expect, test } from '@jest/globals';
import { tdnn } from './tdnn.js';

const [TIME, PLANES, BANDS] = [12, 2, 20];
const range = (count: number) => [...Array(count).keys()];

async function build(convolutions: [number, number][]) {
  const scope = new nn.Scope();
  const read = () => Promise.resolve({ value: nn.input('x', [1, TIME, PLANES * BANDS]), step: 0.04 });
  const features = () => ({ ...zeros(0, 1), start: 0, step: 1 });
  const encoder = tdnn({ features, planes: PLANES, convolutions, width: 8, dilations: [] });
  return { scope, ...(await encoder({ scope, read }, createContext())) };
}

test('its convolutions are the sums over 3 frames and a patch of bands', async () => {
  const { scope, value, step } = await build([
    [8, 4],
    [16, 2],
  ]);
  const random = seededRandom(1);
  const draw = (shape: readonly number[]) => ({
    data: new Float32Array(nn.sizeOf(shape)).map(() => random() - 0.5),
    shape,
  });
  const weights = new Map(scope.parameters.map(({ name, value: { shape } }) => [name, draw(shape)]));
  const x = draw([1, TIME, PLANES * BANDS]);
  const layer = (name: string, inputs: number[]) => {
    const [weight, bias] = ['weight', 'bias'].map((part) => weights.get(`tdnn.${name}.${part}`)?.data ?? []);
    return Array.from(bias, (b, k) =>
      Math.max(
        0,
        inputs.reduce((sum, v, i) => sum + v * weight[k * inputs.length + i], b),
      ),
    );
  };
  const stride = (t: number, at: number) =>
    range(PLANES).flatMap((plane) => range(4).map((band) => x.data[(t * PLANES + plane) * BANDS + 4 * at + band]));
  const over = (below: typeof stride, t: number, at: number) =>
    range(3).flatMap((tap) => [...below(t + tap, at), ...below(t + tap, at + 1)]);
  const first = (t: number, at: number) => layer('convolution0', over(stride, t, at));
  const second = (t: number, at: number) => layer('convolution1', over(first, t, 2 * at));
  const right = range(TIME - 4).flatMap((t) => layer('layer0', [...second(t, 0), ...second(t, 1)]));

  const { y } = await nn.compileWasm({ outputs: { y: value }, weights }).run({ x });
  expect([y.shape, step]).toEqual([[1, TIME - 4, 8], 0.04]);
  for (const [i, level] of right.entries()) expect(y.data[i]).toBeCloseTo(level, 4);
  expect(Math.max(...right)).toBeGreaterThan(0.1);
});

test('a later stride that leaves patches over still hears the highest bands', async () => {
  const { scope, value } = await build([
    [8, 4],
    [16, 3],
  ]);
  const ones = (shape: readonly number[]) => ({ data: new Float32Array(nn.sizeOf(shape)).fill(1), shape });
  const weights = new Map(scope.parameters.map(({ name, value: { shape } }) => [name, ones(shape)]));
  const model = nn.compileWasm({ outputs: { y: value }, weights });
  const x = ones([1, TIME, PLANES * BANDS]);
  const before = (await model.run({ x })).y.data[0];
  x.data[BANDS - 1]++;
  // One path of ones through 8 filters and then 16.
  expect((await model.run({ x })).y.data[0] - before).toBe(8 * 16);
});

test('a stride that does not divide the bands is refused', async () => {
  await expect(build([[8, 3]])).rejects.toThrow('cannot take 40 features in groups of 6');
});
