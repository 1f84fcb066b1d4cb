import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { Readable } from 'node:stream';
import { extendEdges } from './extend-edges.js';

test('the ends are held or mirrored, however the samples are cut into blocks', async () => {
  const modes = fc.constantFrom('hold', 'reflect');
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.nat(6), { maxLength: 6 }),
      fc.nat(5),
      fc.nat(5),
      modes,
      async (sizes, before, after, mode) => {
        let count = 0;
        const blocks = sizes.map((size) => new Float32Array(size).map(() => count++));
        const found: number[] = [];
        for await (const block of extendEdges(Readable.from(blocks), [before, after], mode)) found.push(...block);
        const inwards = (distance: number) => (mode === 'hold' ? 0 : Math.min(distance, count - 1));
        const at = (i: number) => (i < 0 ? inwards(-i) : i < count ? i : count - 1 - inwards(i - count + 1));
        expect(found).toEqual(Array.from({ length: count && before + count + after }, (_, i) => at(i - before)));
      },
    ),
  );
});
