import { formatWav, parseRttm } from '@diarist/io';
import { diarize } from '@diarist/pipelines';
import { expect, test } from '@jest/globals';
import { existsSync, readdirSync, readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../io/test/signals.js';
import { diarist, sample } from './run.js';

const { folder, save } = scratchFolder();
const silence = save('talk.wav', formatWav(new Float32Array(16000 * 8), 16000));

/** An `.npy` as its specification lays it out. */
function readNpy(path: string) {
  const bytes = readFileSync(path);
  const start = 10 + bytes.readUInt16LE(8);
  expect([bytes.toString('latin1', 0, 8), start % 64]).toEqual(['\x93NUMPY\x01\x00', 0]);
  return { header: bytes.toString('latin1', 10, start).trim(), buffer: new Uint8Array(bytes.subarray(start)).buffer };
}

test('a dump holds what each slot gave, and its embeddings go in again', async () => {
  const outputs = new Map<unknown, unknown>();
  const dump = { folder: join(folder, 'whole') };
  const options = { speakers: 3, pipeline: { use: 'x-vector', representation: 'keys' }, dump };
  await diarize(sample('opus'), {
    ...options,
    async intercept(stage, _, compute) {
      const output = await compute();
      outputs.set((stage as { kind?: string }).kind, output);
      return output;
    },
  });
  const file = (name: string) => join(dump.folder, 'conversation', name);
  const { data, shape } = (outputs.get('representation') as { vectors: { data: Float32Array; shape: number[] } })
    .vectors;
  const vectors = readNpy(file('representation.npy'));
  expect(vectors.header).toBe(`{'descr': '<f4', 'fortran_order': False, 'shape': (${shape.join(', ')}), }`);
  expect(Buffer.from(vectors.buffer).equals(new Uint8Array(data.slice().buffer))).toBe(true);
  expect([...new Int32Array(readNpy(file('cluster.npy')).buffer)]).toEqual([
    ...(outputs.get('clustering') as Int32Array),
  ]);
  const times = new Float64Array(readNpy(file('representation.times.npy')).buffer);
  const [{ segments: speech }] = parseRttm(readFileSync(file('speech.rttm'), 'utf8'));
  expect([times.length, times[0]]).toEqual([2 * shape[0], expect.closeTo(speech[0].start)]);

  const again = await diarize(sample('opus'), {
    speakers: 3,
    pipeline: { use: 'saved-embeddings', path: dump.folder },
  });
  expect(new Set(again.segments.map(({ label }) => label)).size).toBe(3);
});

test('a dump replaces an earlier one, and nothing else', () => {
  const dump = (...more: string[]) =>
    diarist(['diarize', sample('opus'), '-p', 'binary-key', '--dump', join(folder, 'dump'), ...more]);
  const file = (name: string) => join(folder, 'dump/conversation', name);
  save('dump/conversation/speech.rttm', 'mine');
  expect(dump().stderr).toContain('speech.rttm is not as an earlier dump wrote it');
  expect(readFileSync(file('speech.rttm'), 'utf8')).toBe('mine');
  expect(dump('--force').status).toBe(0);
  expect(readdirSync(file(''))).toEqual(expect.arrayContaining(['features.npy', 'features.times.npy', 'speech.rttm']));

  // With the speech given, no detector runs, and its earlier file goes.
  save('dump/conversation/notes.txt', 'mine');
  expect(dump('--speech', sample('rttm')).status).toBe(0);
  expect(['speech.rttm', 'notes.txt'].map(file).map(existsSync)).toEqual([false, true]);
  save('dump/conversation/features.npy', 'edited');
  expect(dump()).toMatchObject({ status: 2, stdout: '' });
});

const SEGMENTS = 'c talk 5 7\nx other 0 1\na talk 0.5 2\nb talk 1.5 4\n';
const VECTORS = { c: [1, 0.1], x: [1, 1], a: [1, 0], b: [0, 1] };
const bytesOf = (array: Float32Array | Float64Array) => Buffer.from(array.buffer);
const entries = Object.entries(VECTORS).sort();
const header = "{'descr': '<f8', 'fortran_order': False, 'shape': (4, 2), }".padEnd(117) + '\n';
const FILES = {
  'text.ark': entries.map(([key, vector]) => `${key}  [ ${vector.join(' ')} ]\n`).join(''),
  'spaced.ark': entries.map(([key, vector]) => `  \r\n${key} [ ${vector.join(' ')} ] \r\n`).join(''),
  'binary.ark': Buffer.concat(
    entries.flatMap(([key, vector]) => [
      Buffer.from(`${key} \0BFV \x04\x02\0\0\0`),
      bytesOf(Float32Array.from(vector)),
    ]),
  ),
  'rows.npy': Buffer.concat([
    Buffer.from(`\x93NUMPY\x01\0v\0${header}`, 'latin1'),
    bytesOf(Float64Array.from(Object.values(VECTORS).flat())),
  ]),
};
const cluster = (name: string, contents: string | Uint8Array, segments = SEGMENTS) => {
  save('saved/segments', segments);
  return diarize(silence, {
    speakers: 2,
    pipeline: { use: 'saved-embeddings', path: save(`saved/${name}`, contents) },
  });
};

test.each(Object.entries(FILES))('the embeddings in %s are clustered on their own segments', async (name, contents) => {
  expect((await cluster(name, contents)).segments).toEqual([
    { start: 0.5, end: 1.75, label: 'speaker1' },
    { start: 1.75, end: 4, label: 'speaker2' },
    { start: 5, end: 7, label: 'speaker1' },
  ]);
});

test.each([
  ['a.npy', FILES['rows.npy'], 'a talk 0 1\n', 'it has 4 rows'],
  ['b.ark', FILES['text.ark'], 'z talk 0 1\n', 'no vector for "z"'],
  ['c.ark', FILES['text.ark'], 'x other 0 1\n', 'nothing for the recording "talk"'],
  ['d.ark', FILES['binary.ark'].subarray(0, -3), SEGMENTS, 'cut short'],
  ['e.ark', 'a [ 1 nan ]\n', 'a talk 0 1\n', 'other than numbers'],
  ['f.scp', 'a x.ark:2\n', 'a talk 0 1\n', 'an ark of vectors'],
  ['g.ark', `a [ 1${' '.repeat(1e6)}\n2 ]`, 'a talk 0 1\n', 'an ark of vectors'],
])('embeddings that do not fit are refused: %s', async (name, contents, segments, message) => {
  await expect(cluster(name, contents, segments)).rejects.toThrow(message);
});

test('files of embeddings and of a PLDA are refused past their limits, unread', async () => {
  await cluster('small.ark', FILES['text.ark']);
  const [path, huge] = [join(folder, 'saved/small.ark'), save('saved/huge', '')];
  truncateSync(huge, 2001 * 2 ** 20);
  const run = (given: object) => diarize(silence, { pipeline: { use: 'saved-embeddings', path, ...given } });
  await expect(run({ path: huge })).rejects.toThrow('over the limit of 2000 MiB');
  await expect(run({ cluster: { use: 'vbx', path: huge } })).rejects.toThrow('over the limit of 64 MiB');
});
