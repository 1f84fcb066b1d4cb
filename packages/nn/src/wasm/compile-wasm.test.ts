import { audioFromSamples, createContext, seededRandom } from '@diarist/core';
import { expect, test } from '@jest/globals';
import { randomNetwork } from '../../test/random-network.js';
import { tdnn } from '../../test/tdnn.js';
import * as nn from '../index.js';

type Build = (scope: nn.Scope, x: nn.Value) => nn.Value | Record<string, nn.Value>;

/** The greatest difference from onnxruntime, as a share of the greatest output or of 1. */
async function errorOf(shape: number[], build: Build, options?: nn.WasmOptions) {
  const { graph, inputs } = randomNetwork(shape, (scope, x) => {
    const y = build(scope, x);
    return ('op' in y ? { y } : y) as Record<string, nn.Value>;
  });
  const right = await (await nn.openSession(nn.writeOnnx(graph))).run(inputs);
  const session = nn.compileWasm(graph, options);
  // What an earlier run left in the workspace must not matter.
  await session.run({ x: { data: inputs.x.data.map(() => NaN), shape } });
  const found = await session.run(inputs);
  const errors = Object.entries(right).map(([name, { data, shape }]) => {
    expect([found[name].shape, found[name].data.length]).toEqual([shape, data.length]);
    return Math.max(...data.map((y, i) => Math.abs(y - found[name].data[i]))) / Math.max(1, ...data.map(Math.abs));
  });
  return Math.max(...errors);
}

const norm = (scope: nn.Scope, x: nn.Value) =>
  nn.reshape(nn.batchNorm(scope, nn.reshape(x, [nn.sizeOf(x.shape.slice(0, -1)), nn.widthOf(x), 1, 1]), 1e-3), x.shape);
const frames = (x: nn.Value, ...firsts: number[]) => firsts.map((first) => nn.slice(x, 1, first, 5));

const CASES: [string, number[], Build][] = [
  ['a TDNN', [1, 61, 16], (s, x) => tdnn(nn, s, x)],
  ['a layer of one row', [1, 16], (s, x) => nn.linear(s, x, 9)],
  [
    'a layer of odd widths, without bias',
    [2, 5, 7],
    (s, x) => nn.linear(s.in('b'), nn.linear(s, x, 3, { bias: false }), 5),
  ],
  ['taps that are uneven', [1, 12, 8], (s, x) => nn.linear(s, nn.concat(frames(x, 0, 1, 5), 2), 8)],
  ['taps that run backwards', [1, 12, 8], (s, x) => nn.linear(s, nn.concat(frames(x, 4, 2, 0), 2), 8)],
  ['taps in a batch', [3, 12, 8], (s, x) => nn.linear(s, nn.concat(frames(x, 0, 2), 2), 8)],
  ['taps of two values', [1, 5, 8], (s, x) => nn.linear(s, nn.concat([x, nn.relu(x)], 2), 8)],
  ['a layer over some columns', [6, 32], (s, x) => nn.linear(s, nn.slice(x, 1, 3, 8), 8)],
  ['a layer over every other column', [6, 32], (s, x) => nn.linear(s, nn.slice(x, 1, 1, 16, 2), 8)],
  ['a residual before ReLU', [6, 5], (s, x) => nn.relu(nn.add(nn.linear(s, x, 5), x))],
  ['the sum of two layers', [6, 8], (s, x) => nn.add(nn.linear(s.in('a'), x, 8), nn.linear(s.in('b'), x, 8))],
  ['a layer that is read twice', [6, 8], (s, x) => ((y) => ({ y, z: nn.add(nn.relu(y), y) }))(nn.linear(s, x, 8))],
  ['a layer and a row', [6, 8], (s, x) => nn.add(nn.linear(s, x, 8), nn.slice(x, 0, 2, 1))],
  ['a pooled head', [7, 16], (s, x) => nn.unit(norm(s.in('b'), nn.linear(s, norm(s.in('a'), x), 12)))],
  ['normalisation after ReLU', [1, 7, 16], (s, x) => norm(s.in('n'), nn.relu(nn.linear(s, x, 8)))],
  ['normalisation of planes', [2, 3, 4, 5], (s, x) => nn.batchNorm(s, x, 1e-3)],
  ['broadcasts', [3, 5, 6], (s, x) => nn.sub(nn.mul(s.weight('a', [3, 1, 6]), x), nn.div(x, s.weight('b', [5, 1], 2)))],
  ['roots and sigmoids', [3, 7], (_, x) => nn.add(nn.sqrt(nn.mul(x, x)), nn.sigmoid(nn.mul(x, 200)))],
  ['sums', [3, 5, 6], (_, x) => ({ a: nn.sum(x, [0]), b: nn.mean(x, 1), c: nn.sum(x, [2]), d: nn.sum(x, [0, 2]) })],
  ['a transpose', [3, 5, 6], (s, x) => ({ a: nn.permute(x, [2, 0, 1]), b: nn.linear(s, nn.swap(x), 4) })],
  ['padding', [2, 5, 6], (_, x) => nn.pad(x, [0, 2, 1], [1, 0, 3])],
  ['softmax', [3, 5, 7], (_, x) => ({ a: nn.softmax(nn.mul(x, 9)), b: nn.softmax(nn.mul(nn.swap(x), 500)) })],
  ['layer normalisation', [3, 8, 7], (s, x) => nn.layerNorm(s.in('b'), nn.swap(nn.layerNorm(s, nn.add(x, 3))))],
  [
    'products that broadcast',
    [2, 3, 5, 6],
    (s, x) => nn.matmul(s.weight('a', [3, 2, 5]), nn.matmul(x, s.weight('b', [6, 9]))),
  ],
  ['attention', [2, 9, 12], (s, x) => nn.attention(s, nn.slice(x, 1, 2, 3), x, { heads: 4 })],
  ['a GRU', [1, 20, 8], (s, x) => nn.bidirectionalGru(s, nn.mul(x, 5), 16)],
  ['a GRU of odd sizes, in a batch', [3, 7, 5], (s, x) => nn.bidirectionalGru(s, x, 3)],
  ['pooling with edges left over', [2, 3, 7, 9], (_, x) => nn.averageTiles(x, [2, 4])],
  ['the input itself', [2, 3], (_, x) => x],
];

test.each(CASES)('%s matches onnxruntime', async (_, shape, build) => {
  expect(await errorOf(shape, build)).toBeLessThan(1e-5);
  expect(await errorOf(shape, build, { precision: 'int16' })).toBeLessThan(1e-3);
});

test('any chain of slices, reshapes, joins and layers matches onnxruntime', async () => {
  const random = seededRandom(1);
  const below = (bound: number) => Math.floor(random() * bound);
  const build: Build = (scope, x) => {
    for (let i = 0; i < 7; i++) {
      const [axis, step, from] = [below(3), 1 + below(2), x];
      const first = below(x.shape[axis] / 2);
      x = [
        () => nn.slice(from, axis, first, Math.ceil((from.shape[axis] - first) / step), step),
        () =>
          nn.reshape(
            from,
            from.shape.toSorted(() => random() - 0.5),
          ),
        () => nn.concat([from, step > 1 ? from : nn.relu(from)], axis),
        () => nn.linear(scope.in(String(i)), from, 4 + 4 * below(4)),
        () => nn.add(nn.linear(scope.in(String(i)), from, nn.widthOf(from)), from),
      ][below(5)]();
    }
    return x;
  };
  for (let trial = 0; trial < 150; trial++) {
    const [precision, most] = trial % 2 ? (['int16', 1e-3] as const) : (['float32', 1e-5] as const);
    expect(await errorOf([1 + below(2), 1 + below(9), 8], build, { precision })).toBeLessThan(most);
  }
});

test('any two convolutions, with what may follow them, match onnxruntime', async () => {
  const random = seededRandom(2);
  const below = (bound: number) => Math.floor(random() * bound);
  const pair = (least: number, bound: number) => [least + below(bound), least + below(bound)];
  const block = (scope: nn.Scope, x: nn.Value) => {
    const options = { filters: 1 + below(10), kernel: pair(1, 3), strides: pair(1, 2), padding: pair(0, 3) };
    const y = nn.convolution(scope, x, { ...options, bias: random() < 0.5 });
    return [
      () => nn.relu(nn.batchNorm(scope.in('norm'), y, 1e-3)),
      () => nn.batchNorm(scope.in('norm'), nn.relu(y), 1e-3),
      () => nn.add(y, nn.mul(scope.weight('other', y.shape), 2)),
      () => nn.reshape(y, y.shape.with(2, y.shape[3]).with(3, y.shape[2])),
    ][below(4)]();
  };
  for (let trial = 0; trial < 40; trial++) {
    const error = errorOf([1 + below(2), 1 + below(3), ...pair(7, 6)], (s, x) => block(s.in('b'), block(s.in('a'), x)));
    expect(await error).toBeLessThan(1e-5);
  }
});

test('a TDNN layer is one call, with nothing copied', () => {
  const { graph } = randomNetwork([1, 61, 16], (scope, x) => tdnn(nn, scope, x));
  const names = nn.compileWasm(graph).program.steps.map(([name]) => name);
  expect(names.sort()).toEqual([...Array<string>(5).fill('layer'), 'map']);
});

test('in integers, no size of input overflows, and a row does not depend on the others', async () => {
  const sizes = [1e12, 1, 1e-12, 0];
  const { graph } = randomNetwork([4, 2048], (scope, x) => ({ y: nn.linear(scope, x, 1, { bias: false }) }));
  graph.weights.get('weight')?.data.fill(-3);
  const data = new Float32Array(4 * 2048).map((_, i) => sizes[i >> 11]);
  const { y } = await nn.compileWasm(graph, { precision: 'int16' }).run({ x: { data, shape: [4, 2048] } });
  for (const [i, size] of sizes.entries()) expect(Math.abs(y.data[i] + 6144 * size)).toBeLessThanOrEqual(6 * size);
});

test('what cannot be compiled or run is refused by name', async () => {
  const x = nn.input('x', [2, 8]);
  const compile = (y: nn.Value) => () => nn.compileWasm({ outputs: { y } });
  expect(compile(nn.tanh(x))).toThrow('no kernel for Tanh');
  expect(compile(nn.relu(nn.input('x', [nn.ANY, 8])))).toThrow('an axis of any length');
  expect(compile(nn.linear(new nn.Scope(), x, 8))).toThrow('the weight "weight" is missing');
  const wrong = { x: { data: new Float32Array(16), shape: [8, 2] } };
  await expect(compile(nn.relu(x))().run(wrong)).rejects.toThrow('an input "x" of the shape [2,8]');
});

test('other threads take runs of a long recording, and give the same bits', async () => {
  const { graph, inputs } = randomNetwork([1, 61, 16], (scope, x) => tdnn(nn, scope, x));
  const short = audioFromSamples(new Float32Array(16), 16000, 'talk');
  const context = createContext({ threads: 3 });
  for (const precision of ['float32', 'int16'] as const) {
    const session = nn.compileWasm(graph, { precision });
    expect(await nn.spreadSession(session, short, context)).toBe(session);
    let here = 0;
    const counted: nn.WasmSession = { ...session, run: (given) => (here++, session.run(given)) };
    const spread = await nn.spreadSession(counted, { ...short, duration: 3600 }, context);
    // One array serves all the runs, so each must have read it by the time that it returns.
    const runAll = (on: nn.Session) =>
      Promise.all(Array.from({ length: 12 }, (_, i) => (inputs.x.data.fill(i / 12, 0, 99), on.run(inputs))));
    const right = await runAll(session);
    expect((await runAll(spread)).map(flatten)).toEqual(right.map(flatten));
    expect(here).toBeLessThanOrEqual(4);
  }
});

function flatten(tensors: nn.Tensors) {
  return Object.values(tensors).map(({ data }) => data.join());
}

test('a rearrangement takes no more calls for more frames', () => {
  const callsFor = (frames: number) => {
    const y = nn.permute(nn.input('x', [frames, 2, 5, 4]), [0, 2, 1, 3]);
    return nn.compileWasm({ outputs: { y }, weights: new Map() }).program.steps.length;
  };
  expect([callsFor(20), callsFor(500)]).toEqual([10, 10]);
});
