import { seededRandom, type Tensor } from '@diarist/core';

export const random = seededRandom(1);
export const range = (count: number) => Array.from({ length: count }, (_, i) => i);
export const sum = (values: readonly number[]) => values.reduce((a, b) => a + b, 0);

/** Close to a unit Gaussian. */
export const gaussian = () => 2 * (random() + random() + random()) - 3;

export function matrix(
  rows: number,
  columns: number,
  value: (row: number, column: number) => number = gaussian,
): Tensor {
  const data = new Float32Array(rows * columns).map((_, i) => value(Math.floor(i / columns), i % columns));
  return { data, shape: [rows, columns] };
}
