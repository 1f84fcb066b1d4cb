import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { assign } from './assign.js';

function bruteForce(rows: number[][], used: number[] = []): number {
  if (rows.length === 0) return 0;
  const [first, ...rest] = rows;
  const paired = first.map((weight, column) =>
    used.includes(column) ? 0 : weight + bruteForce(rest, [...used, column]),
  );
  return Math.max(bruteForce(rest, used), ...paired);
}

test('the assignment is one to one, and as heavy as brute force finds', () => {
  const matrices = fc
    .nat(5)
    .chain((width) => fc.array(fc.array(fc.nat(6), { minLength: width, maxLength: width }), { maxLength: 5 }));
  fc.assert(
    fc.property(matrices, (rows) => {
      const width = rows.at(0)?.length ?? 0;
      const columns = [...assign({ data: Float64Array.from(rows.flat()), shape: [rows.length, width] })];
      expect(new Set(columns.filter((column) => column >= 0)).size).toBe(Math.min(rows.length, width));
      expect(columns.reduce((sum, column, i) => sum + (column < 0 ? 0 : rows[i][column]), 0)).toBe(bruteForce(rows));
    }),
    { numRuns: 300 },
  );
});
