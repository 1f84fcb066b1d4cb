import { expect, jest, test } from '@jest/globals';
import { createContext } from './context.js';
import { defineStage } from './define-stage.js';

const withSpec = <T extends object>(run: T, use: string) => Object.assign(run, { spec: { use }, code: [] });

test('equal specs on one input share a result, and other specs or inputs do not', async () => {
  const [context, input, run] = [createContext(), {}, jest.fn(() => 1)];
  for (const [use, on] of [
    ['a', input],
    ['a', input],
    ['b', input],
    ['a', {}],
  ] as const)
    await context.call(
      withSpec(() => run(), use),
      on,
    );
  expect(run).toHaveBeenCalledTimes(3);
});

test('scans that start together share one pass, and a later one has its own', async () => {
  const [context, input] = [createContext(), {}];
  let passes = 0;
  const blocks = async function* () {
    passes++;
    yield* [await Promise.resolve(1), 2];
  };
  const seen: number[][] = [[], [], []];
  const scan = (i: number) =>
    context.scan(
      withSpec(() => blocks(), 'a'),
      input,
      (block) => seen[i].push(block),
    );
  await Promise.all([scan(0), scan(1)]);
  expect(passes).toBe(1);
  await scan(2);
  expect([passes, seen]).toEqual([
    2,
    [
      [1, 2],
      [1, 2],
      [1, 2],
    ],
  ]);
});

test('a loop that reports progress lets a timer stop it', async () => {
  const context = createContext({ signal: AbortSignal.timeout(1) });
  const spin = async () => {
    for (;;) await context.progress('spinning');
  };
  await expect(spin()).rejects.toHaveProperty('name', 'TimeoutError');
});

test('two stages with one name and the same options do not share a result', async () => {
  const kind = { name: 'number', description: 'Anything to a number' };
  const [one, two] = [1, 2].map((value) => defineStage({ name: 'twin', kind, description: '', run: () => value })());
  const [context, input] = [createContext(), {}];
  expect([await context.call(one, input), await context.call(two, input)]).toEqual([1, 2]);
});
