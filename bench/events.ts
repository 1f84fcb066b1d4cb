// Prints the accuracy, time and memory of the sound pipelines, and of training. docs/benchmarks.md says what it needs.
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createContext } from '../packages/core/dist/index.js';
import { train } from '../packages/experiments/dist/index.js';
import { openAudio } from '../packages/io/dist/index.js';
import { openSession } from '../packages/nn/dist/index.js';
import { modelFolder, sceneMel } from '../packages/pipelines/dist/index.js';
import { diarist, flags, library, made, peakMemory, printRow, race, run, seconds, work } from './measure.js';

const data = join(flags.shared, 'data');
const SETS = ['soundscapes/base', 'soundscapes/known', 'soundscapes/novel', 'long-scenes'].map((set) =>
  join(data, set),
);
const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const torch = (...args: (string | number)[]) => [
  flags.python,
  here('events_torch.py'),
  modelFolder('events'),
  ...args.map(String),
];
const audioIn = (folder: string) => readdirSync(folder).filter((name) => name.endsWith('.opus')).map((name) => ({ name, path: join(folder, name) })); // prettier-ignore

printRow(['Strict DER', 'base', 'known', 'novel', 'long-scenes'], true);
for (const pipeline of ['events', 'events-whisper', 'sed']) {
  const rows = JSON.parse(run([...diarist, 'analyze', 'errors', ...SETS, '-p', pipeline, '-f', 'json'])) as {
    der: number;
  }[];
  printRow([pipeline, ...rows.map(({ der }) => (100 * der).toFixed(1))]);
}

const scenes = join(work, 'scenes');
mkdirSync(scenes, { recursive: true });
const [clip] = SETS.slice(0, 3).flatMap(audioIn).map(({ name, path }) => made(`scenes/${name.replace('opus', 'wav')}`, '-i', path, '-ar', '16000')); // prettier-ignore
const long = audioIn(SETS[3]).flatMap(({ path }) => ['-i', path]);
const third = made(
  'scenes-third.wav',
  ...long,
  '-filter_complex',
  `concat=n=${long.length / 2}:v=0:a=1`,
  '-ar',
  '16000',
);
const [hour, tenHours] = [1, 10].map((hours) =>
  made(`scenes-${hours}h.wav`, '-stream_loop', String(3 * hours - 1), '-i', third),
);

printRow(['Whole process', 'diarist', 'Times real time', 'As a library', 'Peak memory', 'PyTorch'], true);
for (const [pipeline, title, input, duration, rounds] of [
  ['events', '300 scenes', scenes, 3000, 5],
  ['events', 'one scene', clip, 10, 9],
  ['events', 'an hour', hour, 3600, 3],
  ['events', 'ten hours', tenHours, 36000, 1],
  ['events-whisper', '300 scenes', scenes, 3000, 1],
  ['sed', '300 scenes', scenes, 3000, 3],
] as const) {
  const command = [...diarist, 'diarize', '-p', pipeline, input];
  const code = `for await (const { error } of diarizeAll(args, { pipeline: '${pipeline}' })) if (error) throw error;`;
  const peer = pipeline === 'events' && input === scenes ? [torch('files', scenes)] : [];
  const [own, imported, ...theirs] = race(
    [command, [...library({ pipelines: 'diarizeAll' }, code), input], ...peer],
    rounds,
  );
  printRow([
    `${pipeline}, ${title}`,
    seconds(own),
    (duration / own).toFixed(0),
    seconds(imported),
    peakMemory(command),
    theirs.map(seconds).join(''),
  ]);
}

async function trainingSpeed(threads: number, optimizer: string): Promise<number> {
  const output = join(work, 'run');
  rmSync(output, { recursive: true, force: true });
  const times: number[] = [];
  const changes = [`output=${output}`, `optimizer=${optimizer}`, 'examples=1280', 'validationScenes=1'];
  await train(here('../recipes/events-1.yaml'), { threads, changes, onStep: () => times.push(performance.now()) });
  return (32 * 1000 * (times.length - 9)) / (times[times.length - 1] - times[8]);
}

const features = await createContext().call(sceneMel(), await openAudio(clip));
async function infer(batch: number) {
  const session = await openSession(join(modelFolder('events'), 'model.onnx'));
  const features0 = {
    data: new Float32Array(batch * 312 * 128).map((_, i) => features.data[i % (312 * 128)]),
    shape: [batch, 312, 128],
  };
  const { activities } = await session.run({ features0 });
  const start = performance.now();
  for (let i = 0; i < 400 / batch; i++) await session.run({ features0 });
  return { speed: 400_000 / (performance.now() - start), tensors: [features0.data, activities.data] };
}

printRow(['Scenes a second', 'diarist', 'PyTorch', 'Ratio'], true);
const compare = (title: string, own: number, peer: string[]) => {
  const theirs = Number(run(peer));
  printRow([title, own.toFixed(0), theirs.toFixed(0), (own / theirs).toFixed(2)]);
};
compare('Training with AdamW, 2 cores', await trainingSpeed(2, 'adamw'), torch('train', 2, 32));
printRow(['Training with Muon, 2 cores', (await trainingSpeed(2, 'muon')).toFixed(0), '', '']);
for (const batch of [1, 4])
  compare(`The network alone, batches of ${batch}, 1 thread`, (await infer(batch)).speed, torch('infer', 1, batch));

const files = (await infer(1)).tensors.map((tensor, i) => {
  writeFileSync(join(work, `tensor${i}.f32`), tensor);
  return join(work, `tensor${i}.f32`);
});
console.log(`\nThe two give activities within ${Number(run(torch('check', ...files))).toPrecision(1)} of each other.`);
