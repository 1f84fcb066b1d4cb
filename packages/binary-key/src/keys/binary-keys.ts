import { copyRows, defineStage, roundUp } from '@diarist/core';
import * as z from 'zod';
import { borrowWorkspace } from '../kernel.js';
import { keyKind } from '../kinds.js';

/** Anguera and Bonastre's keys: a bit for each KBM member, set for the most counted, compared by Jaccard similarity. */
export const binaryKeys = defineStage({
  name: 'binary-keys',
  kind: keyKind,
  description: 'A bit for each KBM member, set for the most counted ones, compared by Jaccard similarity.',
  options: { share: z.number().gt(0).lt(1).default(0.2).describe('Share of the KBM set to 1 in a key, ties aside.') },
  run({ left, right }, { share }) {
    const members = left.shape[1];
    const [width, words] = [roundUp(members, 4), Math.ceil(members / 64)];
    const [rows, columns] = [left.shape[0], right.shape[0]];
    const { kernel, counts, leftKeys, rightKeys, similarity } = borrowWorkspace({
      counts: [Float32Array, Math.max(rows, columns) * width],
      leftKeys: [Uint32Array, 2 * rows * words],
      rightKeys: [Uint32Array, 2 * columns * words],
      similarity: [Float32Array, rows * columns],
    });
    const bits = Math.max(1, Math.floor(share * members));
    for (const [{ data, shape }, keys] of [
      [left, leftKeys],
      [right, rightKeys],
    ] as const) {
      copyRows(data, members, counts, width, shape[0]);
      kernel.packKeys(counts.byteOffset, shape[0], width, bits, keys.byteOffset, words);
    }
    kernel.jaccard(leftKeys.byteOffset, rows, rightKeys.byteOffset, columns, words, similarity.byteOffset);
    return { data: similarity.slice(), shape: [rows, columns] };
  },
});
