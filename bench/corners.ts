// Prints the slowest corners, each beside what it is held against. `--base FOLDER` adds a column for another built checkout,
// and `--only PATTERN` picks among the rows at the end of this file.
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readRecords } from '../packages/io/dist/tables.js';
import { modelFolder } from '../packages/pipelines/dist/index.js';
import { audioOf } from './inputs.js';
import * as bench from './measure.js';
import { commandOf, flags, made, race, run, seconds, work } from './measure.js';
import { PLACES, raceWorkers } from './workers.js';

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const data = resolve(flags.shared, 'data');
const checkouts = [here('..'), ...(flags.base ? [flags.base] : [])];
const diarize = (checkout: string, ...args: string[]) => [...commandOf(checkout), 'diarize', ...args];
const KEYS = ['-p', 'binary-key'];

/** Prints a figure for each checkout. */
async function row(title: string, figure: (checkout: string, isBase: boolean) => string | Promise<string>) {
  const cells = [];
  for (const [i, checkout] of checkouts.entries()) cells.push(await figure(checkout, i > 0));
  bench.printRow([title, ...cells]);
}

async function decoding() {
  const part = ['-t', '1200', '-i', bench.speechHour()];
  const stereo = [...part, '-ar', '44100', '-af', 'pan=stereo|c0=c0|c1=0.6*c0'];
  const files = {
    'Opus, 24 kbit/s mono': made('part-voice.opus', ...part, '-b:a', '24k', '-compression_level', '3'),
    'Opus, 96 kbit/s stereo': made('part.opus', ...stereo, '-ar', '48000', '-b:a', '96k', '-compression_level', '3'),
    'Vorbis, stereo': made('part.ogg', ...stereo, '-c:a', 'libvorbis'),
    'FLAC, stereo': made('part.flac', ...stereo),
    'MP3, 128 kbit/s stereo': made('part.mp3', ...stereo, '-b:a', '128k', '-compression_level', '7'),
  };
  const plain = made('part.wav', ...part);
  for (const [name, path] of Object.entries(files)) {
    const peer = [...bench.ffmpeg, '-i', path, '-ac', '1', '-ar', '16000', '-f', 'null', '-'];
    await row(`What 20 min of ${name} add to \`binary-key\`, over ffmpeg`, (checkout, isBase) => {
      const [coded, bare, theirs] = race(
        [diarize(checkout, path, ...KEYS), diarize(checkout, plain, ...KEYS), peer],
        isBase ? 1 : 3,
      );
      return `${((coded - bare) / theirs).toFixed(2)} (${seconds(coded - bare)})`;
    });
  }
}

async function shortFiles() {
  const one = made('short.m4a', '-t', '5', '-i', bench.speechHour(), '-b:a', '48k');
  await row('1,000 M4A files of 5 s, with `binary-key`', (checkout, isBase) => {
    const count = isBase ? 250 : 1000;
    const folder = join(work, `short-${count}`);
    mkdirSync(folder, { recursive: true });
    for (let i = 0; i < count; i++) copyFileSync(one, join(folder, `${i}.m4a`));
    return `${seconds((race([diarize(checkout, folder, ...KEYS)], 1)[0] * 1000) / count)}${isBase ? `, from ${count}` : ''}`;
  });
}

async function training() {
  // A step takes no longer with more clips, and decoding all of them takes a minute.
  const clips = readRecords(join(data, 'events/index.tsv'), ['path']).filter((_, i) => i % 8 === 0);
  const index = join(work, 'some-events.tsv');
  writeFileSync(
    index,
    ['path\tclass', ...clips.map((clip) => `${join(data, 'events', clip.path ?? '')}\t${clip.class ?? ''}`)].join('\n'),
  );
  const output = join(work, 'corner-run');
  const mix = { clips: [{ path: index }], backgrounds: [join(data, 'backgrounds/storm.opus')], loud: 0 };
  const recipe = {
    network: 'events-network',
    output,
    mix,
    examples: 32 * 40,
    batch: 32,
    shard: 8,
    optimizer: 'adamw',
    validationScenes: 1,
  };
  const code = `const times = []; await train(JSON.parse(args[0]), { threads: 2, onStep: () => times.push(performance.now()) });
    console.log((32000 * (times.length - 16)) / (times.at(-1) - times[15]));`;
  const peer = spawnSync(flags.python, [here('events_torch.py'), modelFolder('events'), 'train', '2', '32'], {
    encoding: 'utf8',
  });
  const theirs = peer.status === 0 ? Number(peer.stdout) : undefined;
  await row(
    `Training \`events\`, in scenes a second (PyTorch: ${theirs?.toFixed(0) ?? 'not installed'})`,
    (checkout) => {
      rmSync(output, { recursive: true, force: true });
      const speed = Number(run([...bench.library({ experiments: 'train' }, code, checkout), JSON.stringify(recipe)]));
      return `${speed.toFixed(0)}${theirs ? `, ${(speed / theirs).toFixed(2)} of PyTorch's` : ''}`;
    },
  );
}

const baseline = () =>
  row('`gmm-bic` on an hour', (checkout) =>
    seconds(race([diarize(checkout, bench.speechHour(), '-p', 'gmm-bic')], 1)[0]),
  );

async function start() {
  const clip = made('clip.wav', '-i', join(data, 'meetings/dev00.flac'));
  await row("The library's start, after the command's", (checkout) => {
    const code = "await diarize(args[0], { pipeline: 'binary-key' });";
    const [library, command] = race(
      [[...bench.library({ pipelines: 'diarize' }, code, checkout), clip], diarize(checkout, clip, ...KEYS)],
      15,
    );
    return `${(library - command).toFixed(3)} s`;
  });
}

async function workers() {
  const sweep = ['run', here('../recipes/sweep.yaml'), '--set', `datasets=${join(data, 'conversations')}`, '-f', 'csv'];
  for (const place of PLACES) {
    // A worker's first run also pays for compiling its code, which a second worker has to do again.
    const command = [...bench.diarist, ...sweep];
    const races = await raceWorkers(place === PLACES[0] ? [command] : [command, command], place);
    races.forEach(({ one, two }, i) => {
      const title = `Two workers over one, ${place}${i > 0 ? ', on their second sweep' : ''}`;
      bench.printRow([title, `${(one / two).toFixed(2)} (${seconds(one)} and ${seconds(two)})`]);
    });
  }
}

/** The embedding takes half of the time, and how many excerpts it is given depends on how alike the voices are. */
function tenHours() {
  const code = `let count = 0; const onTiming = (stage) => { if (stage === 'speaker-embedding') count++; };
    await diarize(args[0], { pipeline: 'cascade', embedding: args[1], onTiming }); console.log(count);`;
  const program = bench.library({ pipelines: 'diarize' }, code);
  const whole = join(audioOf('10 h'), 'part0.wav');
  const parts = Array.from({ length: 10 }, (_, i) =>
    bench.made(`voices-hour${i}.wav`, '-ss', `${3600 * i}`, '-t', '3600', '-i', whole),
  );
  const [ten, ...hours] = [whole, ...parts].map((path) =>
    bench.measure([...program, path, resolve(flags.shared, 'models/campplus.onnx')]),
  );
  const mean = hours.reduce((sum, { time }) => sum + time, 0) / hours.length;
  bench.printRow([
    '`cascade` on ten hours, over the first',
    `${(ten.time / hours[0].time).toFixed(1)} (${seconds(ten.time)})`,
  ]);
  bench.printRow(['The same over the mean of the ten, each alone', (ten.time / mean).toFixed(1)]);
  bench.printRow([
    'Embeddings: the whole, and each hour',
    [ten, ...hours].map(({ output }) => output.trim()).join(' '),
  ]);
}

const ROWS = { start, decoding, m4a: shortFiles, training, 'gmm-bic': baseline, workers, cascade: tenHours };
bench.printRow(['', 'diarist', ...checkouts.slice(1).map(() => 'The base')], true);
for (const [name, measure] of Object.entries(ROWS)) if (new RegExp(flags.only).test(name)) await measure();
