import { seededRandom } from '@diarist/core';
import { expect, test } from '@jest/globals';
import * as nn from '../index.js';

const noise = (...shape: number[]) => ({ data: new Float32Array(nn.sizeOf(shape)).map(seededRandom(5)), shape });

/** A network exported for any batch size, with every weight random. */
function exported(shape: number[], build: (scope: nn.Scope, x: nn.Value) => nn.Value) {
  const scope = new nn.Scope();
  const y = build(scope, nn.input('x', [nn.ANY, ...shape]));
  const all = nn.initialize(scope.parameters, 1).map(seededRandom(2)).map((w) => w - 0.5); // prettier-ignore
  const weights = nn.viewParameters(scope.parameters, all);
  return { weights, model: nn.writeOnnx({ outputs: { y }, weights }) };
}

test("the exported GRU is ONNX's own, takes any batch size, and matches PyTorch's equations", async () => {
  const [time, width, hidden] = [4, 3, 2];
  const { weights, model } = exported([time, width], (scope, x) => nn.bidirectionalGru(scope, x, hidden));
  expect(Buffer.from(model).includes('GRU')).toBe(true);
  const [W, R, B] = ['input', 'recurrent', 'bias'].map((name) => weights.get(name)?.data ?? []);
  const dot = (matrix: ArrayLike<number>, row: number, x: number[]) =>
    x.reduce((sum, v, i) => sum + v * matrix[row * x.length + i], 0);
  const session = await nn.openSession(model);
  for (const batch of [1, 3]) {
    const x = noise(batch, time, width);
    const { y } = await session.run({ x });
    for (const direction of [0, 1]) {
      let h = [0, 0];
      for (const t of direction ? [3, 2, 1, 0] : [0, 1, 2, 3]) {
        const frame = (batch - 1) * time + t;
        const [input, old] = [[...x.data.subarray(frame * width, (frame + 1) * width)], h];
        h = old.map((kept, j) => {
          const [a, b] = [0, 1].map((side) =>
            [0, 2, 4].map(
              (gate) =>
                dot(side ? R : W, 6 * direction + gate + j, side ? old : input) +
                B[12 * direction + 6 * side + gate + j],
            ),
          );
          const [z, r] = [0, 1].map((gate) => 1 / (1 + Math.exp(-a[gate] - b[gate])));
          return (1 - z) * Math.tanh(a[2] + r * b[2]) + z * kept;
        });
        expect([...y.data.subarray(4 * frame + 2 * direction).subarray(0, 2)]).toEqual(
          h.map((v) => expect.closeTo(v, 5)),
        );
      }
    }
  }
});

test('the weights of an exported model can be read back', () => {
  const { weights, model } = exported([2, 4], (scope, x) => nn.attention(scope, x, nn.mul(x, 2), { heads: 2 }));
  expect(nn.readOnnxWeights(model)).toEqual(weights);
});

test('a weight that is missing, or of another shape, is named', () => {
  const outputs = { y: nn.linear(new nn.Scope().in('last'), nn.input('x', [1, 2]), 3) };
  expect(() => nn.writeOnnx({ outputs, weights: new Map() })).toThrow('"last.weight" is missing');
  expect(() => nn.writeOnnx({ outputs, weights: new Map([['last.weight', noise(2, 3)]]) })).toThrow('[2,3], not [3,2]');
});

test("batch normalisation's running statistics move towards the batch's", async () => {
  const scope = new nn.Scope(true);
  const y = nn.batchNorm(scope, nn.input('x', [2, 1, 1, 2]), 1e-3);
  const pass = await nn.prepareBackpropagation(scope, { y });
  const weights = nn.initialize(scope.parameters, 0);
  const into = weights.slice();
  const x = { data: Float32Array.of(1, 3, 5, 7), shape: y.shape };
  await pass({ weights, into, inputs: { x }, random: Math.random, lossOf: () => ({ loss: 0, gradients: { y: x } }) });
  // The mean is 4 and the variance 5. They start at 0 and 1, and move a twentieth of the way.
  expect([...into.subarray(2)]).toEqual([expect.closeTo(0.2, 6), expect.closeTo(1.2, 6)]);
});

/** The output of a layer in training, and its weights' gradient for a loss of half the output's squares. */
async function passThrough(build: (scope: nn.Scope) => nn.Value) {
  const scope = new nn.Scope(true);
  const pass = await nn.prepareBackpropagation(scope, { y: build(scope) });
  const weights = nn.initialize(scope.parameters, 1).map((w, i) => (w === 0 ? Math.sin(i) : w));
  const [into, computed] = [weights.slice(), [] as Float32Array[]];
  const lossOf = (outputs: nn.Tensors) => ({ loss: computed.push(outputs.y.data.slice()), gradients: outputs });
  await pass({ weights, into, inputs: {}, random: Math.random, lossOf });
  return [computed[0], into];
}

async function expectAlike(...builds: Parameters<typeof passThrough>[0][]) {
  const [quick, plain] = await Promise.all(builds.map(passThrough));
  plain.forEach((expected, i) => {
    expect(quick[i].length).toBe(expected.length);
    expect(expected.every((value, k) => Math.abs(value - quick[i][k]) < 1e-3 * (1 + Math.abs(value)))).toBe(true);
  });
}

test('a TDNN layer that is worked through in blocks is a linear layer over unfolded frames', async () => {
  const frames = (scope: nn.Scope) => scope.weight('x', [3, 1001, 64], { spread: 1 });
  const taps = { taps: 3, dilation: 4 };
  await expectAlike(
    (scope) => nn.timeDelay(scope, frames(scope), 64, taps),
    (scope) => nn.linear(scope, nn.unfold(frames(scope), taps), 64),
  );
});

test('the attention of a few queries, which projects no frame, is the plain one', async () => {
  const attend = (options: nn.AttentionOptions) => (scope: nn.Scope) => {
    const [x, source] = [2, 13].map((count) => scope.weight(`x${count}`, [2, count, 12], { spread: 2 }));
    const y = nn.attention(scope, x, source, options);
    expect(nn.ancestry([y]).filter(({ op }) => op === 'Gemm')).toHaveLength(options.bias ? 4 : 2);
    return y;
  };
  await expectAlike(attend({ heads: 3 }), attend({ heads: 3, bias: () => nn.constant(0) }));
});

test('a session in the background gives the same result, and the same errors', async () => {
  const { model } = exported([4], (scope, x) => nn.linear(scope, x, 2));
  const [here, there] = await Promise.all([nn.openSession(model), nn.openBackgroundSession(model)]);
  expect(there.inputs).toEqual([{ name: 'x', shape: ['batch', 4] }]);
  expect([...(await there.run({ x: noise(3, 4) })).y.data]).toEqual([...(await here.run({ x: noise(3, 4) })).y.data]);
  for (const open of [nn.openSession, nn.openBackgroundSession])
    await expect(open(model, { provider: 'abacus' })).rejects.toThrow('cannot run the model on "abacus"');
});
