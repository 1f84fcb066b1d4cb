import { describe, expect, test } from '@jest/globals';
import { join } from 'node:path';
import { scratchFolder } from '../../../io/test/signals.js';
import { openDataset, type DatasetSource } from './read-dataset.js';

const { folder, save } = scratchFolder();
const at = (path: string) => join(folder, path);
const rttm = (id: string) => `SPEAKER ${id} 1 1 2 <NA> <NA> ann <NA> <NA>\n`;
const segments = [{ start: 1, end: 3, label: 'ann' }];
const read = async (source: DatasetSource) => {
  const { items, notes } = await openDataset(source);
  return { items, notes: Object.fromEntries(notes.map(({ message, ids }) => [message, ids])) };
};

test("separate folders, with AMI's names: what has no partner is named", async () => {
  for (const name of ['ES1/audio/ES1.Mix-Headset', 'ES2/audio/ES2.Mix-Headset']) save(`ami/${name}.wav`, '');
  for (const id of ['ES1', 'ES3']) save(`rttms/${id}.rttm`, rttm(id));
  expect(await read({ audio: at('ami'), labels: at('rttms'), uem: save('all.uem', 'ES1 1 0 9') })).toEqual({
    items: [{ id: 'ES1', path: at('ami/ES1/audio/ES1.Mix-Headset.wav'), segments, region: [{ start: 0, end: 9 }] }],
    notes: { 'Left out, with no labels': ['ES2.Mix-Headset'], 'Left out, with no audio': ['ES3'] },
  });
  const { notes } = await read({ audio: at('ami'), labels: at('rttms'), only: save('test.lst', 'ES1\r\nES9\r\n\r\n') });
  expect(notes).toEqual({ 'Listed, but with neither audio nor labels': ['ES9'] });
  save('ami/ES1/audio/ES1.Headset-0.wav', '');
  await expect(read({ audio: at('ami'), labels: at('rttms') })).rejects.toThrow('would both be the recording "ES1"');
});

describe('Kaldi', () => {
  const path = save('recipe/wav/my talk.wav', '');

  test('paths may start from the recipe, and a command is named and not run', async () => {
    save('recipe/data/dev/wav.scp', '\uFEFFa\twav/my talk.wav \r\nb sox x.sph -t wav - |\r\n');
    save('recipe/data/dev/rttm', rttm('a') + rttm('b'));
    const { items, notes } = await read({ audio: at('recipe/data/dev') });
    expect([items, Object.values(notes)]).toEqual([[{ id: 'a', path, segments }], [['b']]]);
  });

  test('segments and utt2spk are labels too', async () => {
    const scp = save('recipe/data/train/wav.scp', `a ${path}`);
    save('recipe/data/train/utt2spk', 'a-1 ann');
    save('recipe/data/train/segments', 'a-1 a 1.00 3.00');
    expect((await read({ audio: scp })).items).toEqual([{ id: 'a', path, segments }]);
    save('recipe/data/train/segments', 'a-1 a 1.00 3.00\na-2 a 4 5');
    await expect(read({ audio: scp })).rejects.toThrow('segments:2: utt2spk has no speaker for "a-2"');
  });
});

test('a NeMo manifest gives whole files and parts of them', async () => {
  const path = save('nemo/a.wav', '');
  save('nemo/a.rttm', rttm('other-name'));
  const whole = {
    audio_filepath: 'a.wav',
    offset: 0,
    duration: null,
    label: 'infer',
    rttm_filepath: 'a.rttm',
    uem_filepath: null,
  };
  const lines = [whole, { ...whole, offset: 2, duration: 5 }, { audio_filepath: 'b.wav', rttm_filepath: null }];
  expect(await read({ audio: save('nemo/dev.json', lines.map((line) => JSON.stringify(line)).join('\n')) })).toEqual({
    items: [
      { id: 'a', path, segments },
      { id: 'a@2', path, segments, part: [{ start: 2, end: 7 }] },
    ],
    notes: { 'Left out, with no labels': ['b'] },
  });
  await expect(read({ audio: save('nemo/bad.json', '\n{"audio": 1}') })).rejects.toThrow(
    /bad.json:2: .*audio_filepath/,
  );
});
