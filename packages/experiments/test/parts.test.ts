import { readSamples } from '@diarist/core';
import { formatRttm, openAudio, readLabels } from '@diarist/io';
import { beforeAll, expect, test } from '@jest/globals';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../io/test/signals.js';
import { wav } from '../../io/test/wav.js';
import { analyzeErrors, mix, train } from '../src/index.js';
import { RATE, render, saveClips, TINY } from './sounds.js';

const { folder, save } = scratchFolder();
const at = (...parts: string[]) => join(folder, ...parts);
const sounds = [
  { start: 0.5, end: 1, label: 'whistle' },
  { start: 2.25, end: 3, label: 'hum' },
  { start: 4.5, end: 5.5, label: 'beep' },
  { start: 6.5, end: 7.5, label: 'whistle' },
];
const offsets = [2, 4];

// Two parts of a file in a NeMo manifest, and the same two cut out as files.
beforeAll(() => {
  const samples = render(sounds, 8);
  save('whole/long.wav', wav([samples], {}));
  save('whole/long.rttm', formatRttm([{ id: 'long', segments: sounds }]));
  const entry = { audio_filepath: 'whole/long.wav', rttm_filepath: 'whole/long.rttm', duration: 2 };
  save(
    'parts.json',
    offsets.map((offset) => JSON.stringify({ ...entry, offset, uniq_id: `part${offset}` })).join('\n'),
  );
  offsets.forEach((offset, i) => {
    const [id, { start, end, label }] = [`part${offset}`, sounds[i + 1]];
    save(`cut/${id}.wav`, wav([samples.subarray(offset * RATE, (offset + 2) * RATE)], {}));
    save(`cut/${id}.rttm`, formatRttm([{ id, segments: [{ start: start - offset, end: end - offset, label }] }]));
  });
  saveClips(save, 'clips');
});

test('training on parts of a file gives the weights that the same parts as files give', async () => {
  const weights = async (data: string) => {
    const output = at(`${data}-model`);
    await train({ ...TINY.recipe, network: TINY.sed, data: at(data), examples: 16, output }, { threads: 1 });
    return readFileSync(join(output, 'model.onnx')).toString('base64');
  };
  expect(await weights('parts.json')).toBe(await weights('cut'));
});

test('so does mixing give the same sets', async () => {
  const mixed = async (base: string) => {
    const [set] = await mix({
      base: at(base),
      clips: at('clips'),
      known: [],
      unknown: ['hiss'],
      output: at(`${base}-mix`),
    });
    return [await readLabels(`${set.folder}.tsv`), await readSamples(await openAudio(join(set.folder, 'part4.wav')))];
  };
  expect(await mixed('parts.json')).toEqual(await mixed('cut'));
});

test('an analysis gives a pipeline each part, and scores only that', async () => {
  const filling = "export default ({ audio, region }) => ({ id: audio.id, segments: [{ ...region[0], label: 'a' }] });";
  const [errors] = await analyzeErrors({ sets: [at('parts.json')], pipelines: [save('filling.mjs', filling)] });
  expect(errors).toMatchObject({ miss: 0, confusion: 0, falseAlarm: expect.closeTo((4 - 1.75) / 1.75, 6) });
});
