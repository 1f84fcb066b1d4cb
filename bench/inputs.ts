// Audio and labels of five sizes, which nothing was tuned on: the development voices' clips, taking turns in groups of four.
import { copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { crop, groupBy, seededRandom, type Annotation } from '../packages/core/dist/index.js';
import { formatLabels, LABEL_FORMATS, writeWhole, type LabelFormat } from '../packages/io/dist/index.js';
import { readRecords } from '../packages/io/dist/tables.js';
import { ffmpeg, flags, made, run, work } from './measure.js';

/** Each size's seconds, and its number of files. */
export const SIZES = {
  '5 s': [5, 1],
  '5 min': [300, 1],
  '1 h': [3600, 1],
  '10 h': [36000, 1],
  '1,000 files': [5, 1000],
} as const;
export type Size = keyof typeof SIZES;

const ENCODERS = {
  flac: [],
  mp3: ['-b:a', '48k'],
  ogg: ['-c:a', 'libvorbis'],
  opus: ['-b:a', '24k', '-compression_level', '0'],
  m4a: ['-b:a', '48k', '-aac_coder', 'fast'],
};
export const AUDIO_FORMATS = ['wav', ...Object.keys(ENCODERS)];

/** Ten hours: the train voices, over and over at other speeds, so that no audio and no voice comes back. */
function tenHours(): string {
  const path = join(work, 'voices.wav');
  if (existsSync(path)) return path;
  const folder = resolve(flags.shared, 'data/voices');
  const random = seededRandom(1);
  const clips = readRecords(join(folder, 'index.tsv'), ['path']).filter(({ split }) => split === 'train');
  const order = [...groupBy(clips, ({ speaker }) => speaker).values()].reverse();
  const turns = order.flatMap((own, i) => own.map(({ path = '' }) => ({ path, place: Math.floor(i / 4) + random() })));
  const list = join(work, 'voices.txt');
  writeFileSync(list, turns.sort((a, b) => a.place - b.place).map((turn) => `file '${join(folder, turn.path)}'\n`).join('')); // prettier-ignore
  const once = made('voices-once.wav', '-f', 'concat', '-safe', '0', '-i', list, '-ar', '16000', '-ac', '1');
  const speeds = [1, 0.9, 1.1, 0.8, 1.2, 0.95];
  const filters = speeds.map((speed, i) => `[${i}]asetrate=${16000 * speed},aresample=16000[s${i}];`).join('');
  const joined = `${filters}${speeds.map((_, i) => `[s${i}]`).join('')}concat=n=${speeds.length}:v=0:a=1`;
  return made('voices.wav', ...speeds.flatMap(() => ['-i', once]), '-filter_complex', joined, '-t', '36000');
}

const idsOf = (size: Size) => Array.from({ length: SIZES[size][1] }, (_, i) => `part${i}`);
const folderOf = (size: Size, format: string) => join(work, 'sizes', size.replace(/\W/g, ''), format);

/** A folder with audio of one size. */
export function audioOf(size: Size, format = 'wav'): string {
  const [folder, [seconds, files]] = [folderOf(size, format), SIZES[size]];
  const path = (id: string) => join(folder, `${id}.${format}`);
  if (existsSync(path(`part${files - 1}`))) return folder;
  mkdirSync(folder, { recursive: true });
  const encoder = format === 'wav' ? [] : ENCODERS[format as keyof typeof ENCODERS];
  const first = (other: Size) => join(audioOf(other, format), `part0.${format}`);
  // A decoder takes as long over a copy, and encoding takes far longer.
  if (format !== 'wav' && files > 1) for (const id of idsOf(size)) copyFileSync(first('5 s'), path(id));
  else if (size === '10 h' && encoder.length > 0)
    run([...ffmpeg, '-stream_loop', '9', '-i', first('1 h'), '-c', 'copy', path('part0')]);
  else if (files > 1)
    run([
      ...ffmpeg,
      '-t',
      String(files * seconds),
      '-i',
      tenHours(),
      '-f',
      'segment',
      '-segment_time',
      '5',
      path('part%d'),
    ]);
  else run([...ffmpeg, '-t', String(seconds), '-i', tenHours(), ...encoder, path('part0')]);
  return folder;
}

/** A folder with made-up labels of one size: a turn every 2 s, by four speakers who give way to others every ten minutes. */
export async function labelsOf(size: Size, format: LabelFormat = 'rttm', seed = 1): Promise<string> {
  const [folder, [duration]] = [folderOf(size, `${format}-${seed}`), SIZES[size]];
  if (existsSync(folder)) return folder;
  const random = seededRandom(seed);
  for (const id of idsOf(size)) {
    const turns = Array.from({ length: duration / 2 }, (_, i) => {
      const start = 2 * i + random();
      return { start, end: start + 0.3 + 3 * random(), label: `voice${4 * Math.floor(i / 300) + (i % 4)}` };
    });
    const annotation: Annotation = { id, duration, segments: crop(turns, [{ start: 0, end: duration }]) };
    writeWhole(join(folder, id + LABEL_FORMATS[format].extension), await formatLabels([annotation], format));
  }
  return folder;
}
