// What users have stored must open in every later release, so these files are spelled out here and never change.
import { readKbm } from '@diarist/pipelines';
import { describe, expect, test } from '@jest/globals';
import { join } from 'node:path';
import { scratchFolder } from '../../io/test/signals.js';
import { readManifest } from '../src/dmix/manifest.js';
import { loadCheckpoint } from '../src/training/checkpoint.js';

const { folder, save } = scratchFolder();

/** A safetensors file whose tensors hold one number each: 1, 2, 3 and so on. */
function safetensors(metadata: object, shapes: Record<string, number[]>): Buffer {
  const entries = Object.entries(shapes).map(
    ([name, shape], i) => [name, { dtype: 'F32', shape, data_offsets: [4 * i, 4 * i + 4] }] as const,
  );
  const header = Buffer.from(JSON.stringify({ __metadata__: metadata, ...Object.fromEntries(entries) }));
  const [length, values] = [BigUint64Array.of(BigInt(header.length)), Float32Array.from(entries, (_, i) => i + 1)];
  return Buffer.concat([new Uint8Array(length.buffer), header, new Uint8Array(values.buffer)]);
}

const history = {
  step: 3,
  filtered: 1,
  losses: [{ examples: 8, sum: 2, steps: 3 }],
  validations: [{ examples: 8, der: 0.5 }],
};
const manifest = {
  format: 'diarist-mix',
  seed: 0,
  recordings: [
    {
      id: 'a',
      class: 'dog',
      label: 'Dog',
      added: [{ clip: 'b.wav', start: 1, gain: 2, segments: [{ start: 1, end: 2 }] }],
    },
  ],
  leftOut: [{ id: 'c', reason: 'it has 4 classes' }],
};

describe.each<[string, (version: number) => unknown, object]>([
  [
    'a KBM',
    (version) => {
      const metadata = { format: 'diarist-kbm', version: `${version}`, step: '0.02' };
      const { means, variances, projection, step } = readKbm(
        save('a.kbm', safetensors(metadata, { means: [1, 1], centre: [1], matrix: [1, 1], variances: [1, 1] })),
      );
      return [means.data[0], projection.centre[0], projection.matrix.data[0], variances?.data[0], step];
    },
    [1, 2, 3, 4, 0.02],
  ],
  [
    'a checkpoint',
    (version) => {
      const metadata = {
        format: 'diarist-checkpoint',
        version: `${version}`,
        identity: '{"seed":1}',
        history: JSON.stringify(history),
      };
      save('checkpoint.safetensors', safetensors(metadata, { weights: [1], first: [1], second: [1] }));
      const [weights, first, second] = [0, 0, 0].map(() => new Float32Array(1));
      return [loadCheckpoint(folder, { weights, first, second }, { seed: 1 }), weights[0], first[0], second[0]];
    },
    [history, 1, 2, 3],
  ],
  [
    'a manifest',
    (version) => {
      save('set.manifest.json', JSON.stringify({ ...manifest, version }));
      return readManifest(join(folder, 'set'));
    },
    { ...manifest, version: 1 },
  ],
])('%s', (_, open, contents) => {
  test('of version 1 opens whole', () => {
    expect(open(1)).toEqual(contents);
  });

  test('of a later version says so', () => {
    expect(() => open(99)).toThrow('it has format version 99, from a later diarist');
  });
});
