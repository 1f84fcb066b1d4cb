import { runs } from '@diarist/core';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { splitWindows } from './split-windows.js';

test('windows hold every frame of speech once, in order, and none is much too large', () => {
  const masks = fc
    .array(fc.nat(300), { maxLength: 20 })
    .map((lengths) => Uint8Array.from(lengths.flatMap((length, i) => Array<number>(length).fill(i % 2))));
  fc.assert(
    fc.property(masks, fc.integer({ min: 16, max: 500 }), (mask, most) => {
      const windows = splitWindows(runs(mask), most).map((window) =>
        window.flatMap(([first, end]) => [...mask.keys()].slice(first, end)),
      );
      expect(windows.flat()).toEqual([...mask.keys()].filter((t) => mask[t]));
      for (const window of windows) expect(window.length).toBeLessThan(1.2 * most);
    }),
  );
});
