import { createContext, seededRandom, zeros, type Tensor } from '@diarist/core';
import * as nn from '@diarist/nn';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { inherit } from '../training/inherit.js';
import { toTarget } from '../training/learner.js';
import { closedSetNetwork } from './closed-set-network.js';
import { buildNetwork } from './network.js';
import { pitNetwork } from './pit-network.js';

const [FRAMES, WIDTH] = [6, 4];
const features = () => ({ ...zeros(FRAMES, WIDTH), start: 0.05, step: 0.1 });
const encoder = ({ read }: nn.Wiring) => read(features);
const small = { encoder, width: 8, heads: 2, feedForward: 8 };
const build = (network: Parameters<typeof buildNetwork>[0], batch: number) =>
  buildNetwork(network, { batch, window: 0.6, classes: 5 }, createContext());
const fill = (random: () => number, ...shape: number[]): Tensor => ({
  data: new Float32Array(nn.sizeOf(shape)).map(random),
  shape,
});

function* permutations(items: number[]): Generator<number[]> {
  if (items.length === 0) yield [];
  for (const item of items)
    for (const rest of permutations(items.filter((other) => other !== item))) yield [item, ...rest];
}

test('the loss is the least binary cross entropy over all assignments, by brute force', async () => {
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 1, max: 5 }), fc.nat(5), fc.nat(), async (channels, wanted, seed) => {
      const random = seededRandom(seed);
      const count = Math.min(wanted, channels);
      const [logits, activity] = [fill(() => 8 * random() - 4, 1, FRAMES, channels), fill(random, count, FRAMES)];
      const losses = [...permutations([...Array(channels).keys()])].map((order) =>
        logits.data.reduce((sum, x, i) => {
          const [p, y] = [
            1 / (1 + Math.exp(-x)),
            activity.data.at(order[i % channels] * FRAMES + Math.floor(i / channels)) ?? 0,
          ];
          return sum - (y * Math.log(p) + (1 - y) * Math.log(1 - p)) / logits.data.length;
        }, 0),
      );
      const network = await build(pitNetwork({ ...small, channels }), 1);
      const { loss } = network.loss({ logits0: logits }, [{ classes: [0, 1, 2, 3, 4].slice(0, count), activity }]);
      expect(loss).toBeCloseTo(Math.min(...losses), 6);
    }),
  );
});

test.each([
  ['the linear head', pitNetwork({ ...small, dropout: 0.1 })],
  ['one layer of attractors and the side loss', pitNetwork({ ...small, attractors: 1, sideLoss: 0.3 })],
  ['the closed-set head', closedSetNetwork({ encoder })],
  ['the embedding', pitNetwork({ ...small, attractors: 2, embedding: 3 })],
])('with %s, the gradient of the loss matches finite differences for each tensor', async (name, stage) => {
  const network = await build(stage, 2);
  const random = seededRandom(1);
  const targets = [[3, 0], [1]].map((classes) => ({ classes, activity: fill(random, classes.length, FRAMES) }));
  const inputs = { features0: fill(() => 4 * random() - 2, 2, FRAMES, WIDTH) };
  const pass = await nn.prepareBackpropagation(network.scope, network.outputs);
  const run = (weights: Float32Array, into = weights.slice()) =>
    pass({ weights, into, inputs, random: seededRandom(2), lossOf: (outputs) => network.loss(outputs, targets) });
  const weights = nn.initialize(network.scope.parameters, 3);
  const gradient = weights.slice();
  await run(weights, gradient);
  // The weights by which frames are pooled carry no gradient, so only what comes after all pooling can be checked.
  const checked = [...nn.viewParameters(network.scope.parameters, gradient)].filter(
    ([part]) => name !== 'the embedding' || /embedding|classes|query_norm/.test(part),
  );
  expect(checked.length).toBeGreaterThan(1);
  for (const [, { data }] of checked) {
    const [first, length] = [data.byteOffset / 4, Math.hypot(...data)];
    const moved = (step: number) => run(weights.map((w, i) => w + (step * (data[i - first] ?? 0)) / (length || 1)));
    expect(Math.abs(((await moved(5e-4)) - (await moved(-5e-4))) / 1e-3 - length)).toBeLessThan(1e-4 + 0.02 * length);
  }
});

test('an exported network gives activities and unit embeddings, the same in any batch', async () => {
  const { scope, outputs } = await build(pitNetwork({ ...small, attractors: 2, embedding: 3 }), nn.ANY);
  const weights = nn.viewParameters(scope.parameters, nn.initialize(scope.parameters, 1));
  const session = await nn.openSession(nn.writeOnnx({ outputs, weights }));
  const [one, three] = await Promise.all(
    [1, 3].map((batch) => session.run({ features0: fill(seededRandom(1), batch, FRAMES, WIDTH) })),
  );
  expect([three.activities.shape, three.embeddings.shape]).toEqual([[3, FRAMES, 4], [3, 4, 3]]); // prettier-ignore
  expect([...one.activities.data]).toEqual([...three.activities.data.subarray(0, 24)].map((p) => expect.closeTo(p, 5)));
  expect(Math.hypot(...one.embeddings.data.subarray(0, 3))).toBeCloseTo(1, 5);
});

test("a target is the share of each frame that a label covers, with the label's own overlap counted once", () => {
  const segments = [{ start: 0.5, end: 2, label: 'dog' }, { start: 1, end: 2.25, label: 'dog' }, { start: 3, end: 9, label: 'cat' }]; // prettier-ignore
  const { classes, activity } = toTarget(segments, { frames: 4, step: 1 }, new Map([['cat', 0], ['dog', 1]])); // prettier-ignore
  expect([classes, [...activity.data]]).toEqual([[1, 0], [0.5, 1, 0.25, 0, 0, 0, 0, 1]]); // prettier-ignore
});

test('inherited weights give new inputs no weight, and others that do not fit stay fresh', () => {
  const [ones, twos] = [1, 2].map(
    (value) =>
      (...shape: number[]) =>
        fill(() => value, ...shape),
  );
  const fresh = new Map([['wider', ones(2, 3)], ['other', ones(3)], ['new', ones(1)]]); // prettier-ignore
  expect(inherit(fresh, new Map([['wider', twos(2, 2)], ['other', twos(2)]]))).toEqual(['other', 'new']); // prettier-ignore
  expect([...fresh.values()].flatMap(({ data }) => [...data])).toEqual([2, 2, 0, 2, 2, 0, 1, 1, 1, 1]);
});
