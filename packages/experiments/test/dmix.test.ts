import { readSamples, timelinesByLabel, type Timeline } from '@diarist/core';
import { openAudio, readLabels } from '@diarist/io';
import { beforeAll, expect, test } from '@jest/globals';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../io/test/signals.js';
import { wav } from '../../io/test/wav.js';
import { classifyRepeat, mix, type MixedSet } from '../src/index.js';
import { RATE, render, saveDesed } from './sounds.js';

const { folder, save } = scratchFolder();
const base = join(folder, 'desed/audio/train/strong');
const recipe = {
  base,
  clips: join(folder, 'ESC-50'),
  known: { dog: 'hum', cat: 'beep' },
  unknown: ['cow'],
  channels: 3,
};
const samplesOf = async (...path: string[]) => readSamples(await openAudio(join(...path)));
const power = (samples: Float32Array) => samples.reduce((sum, x) => sum + x * x, 0) / samples.length;
let sets: MixedSet[];
let originals: ReturnType<typeof saveDesed>;

beforeAll(async () => {
  originals = saveDesed(save, 'desed', 16);
  const rows = ['dog', 'dog', 'cat', 'cat', 'cow', 'cow', 'rain'].map((category, i) => {
    // The last part is 26 dB down, so it is not labelled.
    const samples = render([{ start: 0.1, end: 0.8, label: 'hiss' }], 0.8, 0).map((x, at) =>
      at < 0.5 * RATE ? x : x / 20,
    );
    save(`ESC-50/audio/1-${i}-A-0.wav`, wav([samples], {}));
    return `1-${i}-A-0.wav,1,0,${category},True,${i},A`;
  });
  save('ESC-50/meta/esc50.csv', ['filename,fold,target,category,esc10,src_file,take', ...rows].join('\n'));
  sets = await mix({ ...recipe, output: join(folder, 'sets') });
});

test.each([0, 1, 2, 3])(
  'set %i follows the paper: energy labels, matched energy, a new class, and the halves',
  async (index) => {
    const { folder: set, manifest } = sets[index];
    const copies = index < 2 ? 1 : 2;
    const references = await readLabels(`${set}.tsv`);
    expect(manifest.recordings.length + manifest.leftOut.length).toBe(16);
    expect(manifest.leftOut.filter(({ reason }) => reason === 'it has 3 classes')).toHaveLength(4);
    for (const { id, label, added } of manifest.recordings) {
      const own = originals[Number(/clip(\d+)/.exec(id)?.[1])];
      const [before, after] = [await samplesOf(base, `${id}.wav`), await samplesOf(set, `${id}.wav`)];
      expect(own.map((segment) => segment.label)).not.toContain(label);
      expect(new Set(added.map(({ clip }) => clip)).size).toBe(copies);
      added.forEach(({ start, segments }, half) => {
        expect(start >= half && start + 0.8 <= (copies === 2 ? half + 1 : 2)).toBe(true);
        expect(segments).toEqual([{ start: expect.closeTo(start + 0.1, 6), end: expect.closeTo(start + 0.5, 6) }]);
        const first = Math.round(start * RATE);
        const difference = after.map((x, i) => x - before[i]).subarray(first, first + 0.8 * RATE);
        expect(power(difference) / power(before)).toBeCloseTo(1, 2);
      });
      const timelines = timelinesByLabel(references.find((reference) => reference.id === id)?.segments ?? []);
      expect([timelines.size, timelines.get(label)?.[0].start]).toEqual([
        own.length + 1,
        expect.closeTo(added[0].start + 0.1, 2),
      ]);
    }
  },
);

test('the seed decides the sets, and sets that are there are not overwritten', async () => {
  const table = async (output: string, seed: number) =>
    readFileSync(`${(await mix({ ...recipe, known: [], seed, output: join(folder, output) }))[0].folder}.tsv`, 'utf8');
  expect(await table('again', 0)).toBe(readFileSync(`${sets[1].folder}.tsv`, 'utf8'));
  expect(await table('other', 1)).not.toBe(readFileSync(`${sets[1].folder}.tsv`, 'utf8'));
  await expect(table('again', 0)).rejects.toThrow('is there already');
  await expect(mix({ ...recipe, unknown: undefined, output: join(folder, 'none') })).rejects.toThrow(
    'No clip is of the class frog',
  );
});

test.each<[string, string[]]>([
  ['same', ['..##..##', '####....', '........']],
  ['split', ['..##....', '####....', '......##']],
  ['singleMiss', ['........', '####....', '......##']],
  ['allMiss', ['####....', '........', '........']],
])('two added events come out as %s', (outcome, channels) => {
  const data = new Float32Array(24).map((_, i) => (channels[i % 3][Math.floor(i / 3)] === '#' ? 0.9 : 0.1));
  const added: Timeline[] = [[{ start: 2, end: 4 }], [{ start: 6, end: 8 }]];
  expect(classifyRepeat({ data, shape: [8, 3] }, 1, [{ start: 0, end: 4, label: 'speech' }], added)).toBe(outcome);
});
