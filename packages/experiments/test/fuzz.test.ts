import { loadPipeline } from '@diarist/pipelines';
import { expect, test } from '@jest/globals';
import { scratchFolder } from '../../io/test/signals.js';
import { fuzz } from './fuzz.js';

const { folder, save } = scratchFolder();

test.each(['labels', 'checkpoints', 'configurations', 'arrays'] as const)(
  'damaged %s give a result or a clear error',
  async (family) => {
    const faults = [];
    for await (const { fault } of fuzz(family, folder, 1)) if (faults.push(fault) === 300) break;
    expect(faults.filter(Boolean)).toEqual([]);
  },
);

// What longer runs of `npm run fuzz` have found.
test.each([
  ['features: &f { coefficients: *f }', 'contains itself'],
  [`fill: ${'['.repeat(9000)}`, 'nested more than 40 deep'],
  [`features: { step: 1 }${'s: 19, spectrum: { step: 0.01 } }'.repeat(2000)}`, 'at line 1, column'],
  ['#'.repeat(2e6), 'over 128 KiB'],
])('the configuration %# is refused', async (text, message) => {
  await expect(loadPipeline(save('found.yaml', text))).rejects.toThrow(message);
});
