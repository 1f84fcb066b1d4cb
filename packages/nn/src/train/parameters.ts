import { seededRandom, type Tensor } from '@diarist/core';
import { sizeOf } from '../graph/value.js';
import type { Parameter } from '../layers/scope.js';

/** The number of elements in all the parameters. */
export function countElements(parameters: readonly Parameter[]): number {
  return parameters.reduce((count, { value }) => count + sizeOf(value.shape), 0);
}

/** Views of each parameter's part of one array, which holds them end to end. */
export function viewParameters(parameters: readonly Parameter[], all: Float32Array): Map<string, Tensor> {
  let at = 0;
  return new Map(
    parameters.map(({ name, value: { shape } }) => [name, { data: all.subarray(at, (at += sizeOf(shape))), shape }]),
  );
}

/** The parameters' first values, end to end. */
export function initialize(parameters: readonly Parameter[], seed: number): Float32Array {
  const random = seededRandom(seed);
  const all = new Float32Array(countElements(parameters));
  [...viewParameters(parameters, all).values()].forEach(({ data }, index) => {
    const { start } = parameters[index];
    for (let i = 0; i < data.length; i++)
      data[i] = typeof start === 'number' ? start : (2 * random() - 1) * start.spread;
  });
  return all;
}
