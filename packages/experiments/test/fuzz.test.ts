import { loadPipeline } from '@diarist/pipelines';
import { expect, test } from '@jest/globals';
import { scratchFolder } from '../../io/test/signals.js';
import { fuzz } from './fuzz.js';

const { folder, save } = scratchFolder();

test.each(['labels', 'checkpoints', 'configurations'] as const)(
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
  ['#'.repeat(2e6), 'over 1 MiB'],
])('the configuration %# is refused', async (text, message) => {
  await expect(loadPipeline(save('found.yaml', text))).rejects.toThrow(message);
});
