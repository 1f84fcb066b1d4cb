import { InputError } from '@diarist/core';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../../io/test/signals.js';
import { readWeights } from './read-weights.js';
import { formatSafetensors, parseSafetensors } from './safetensors.js';
import { Named, unpickle } from './unpickle.js';

const { folder, save } = scratchFolder();

test('safetensors are laid out as the format says', () => {
  const bytes = Buffer.from(
    formatSafetensors(new Map([['a', { data: Float32Array.of(1, 2), shape: [2, 1] }]]), { k: 'v' }),
  );
  const length = Number(bytes.readBigUInt64LE());
  expect(JSON.parse(bytes.toString('utf8', 8, 8 + length))).toEqual({
    __metadata__: { k: 'v' },
    a: { dtype: 'F32', shape: [2, 1], data_offsets: [0, 8] },
  });
  expect(bytes.readFloatLE(8 + length + 4)).toBe(2);
  expect([
    ...(parseSafetensors(Buffer.concat([Buffer.of(0), bytes]).subarray(1)).weights.get('a')?.data ?? []),
  ]).toEqual([1, 2]);
  expect(() => parseSafetensors(bytes.subarray(0, -1))).toThrow('cut short');
  expect(() => parseSafetensors(Buffer.from(bytes.toString('latin1').replace('F32', 'F16'), 'latin1'))).toThrow(
    '"a" is F16',
  );
});

test('a pickle that calls a function is read as data, and nothing runs', async () => {
  const command = `touch ${join(folder, 'ran')}`;
  const pickle = Buffer.from(
    `\x80\x02cos\nsystem\n\x8c${String.fromCharCode(command.length)}${command}\x85R.`,
    'latin1',
  );
  expect(unpickle(pickle)).toEqual(new Named('os.system', [command]));
  const { weights } = await readWeights(save('trap.pt', zipSync({ 'archive/data.pkl': pickle }, { level: 0 })));
  expect([weights.size, existsSync(join(folder, 'ran'))]).toEqual([0, false]);
});

test('a checkpoint with any byte changed gives weights or a clear error', async () => {
  const real = readFileSync(new URL('../../../pipelines/test/fixtures/beats.pt', import.meta.url));
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(fc.nat(7000), fc.nat(255)), { minLength: 1, maxLength: 4 }), async (changes) => {
      const bytes = Buffer.from(real);
      for (const [at, value] of changes) bytes[at] = value;
      const outcome = await readWeights(save('changed.pt', bytes)).then(({ weights }) => weights, (error: unknown) => error); // prettier-ignore
      expect(outcome instanceof Map || outcome instanceof InputError).toBe(true);
    }),
  );
});
