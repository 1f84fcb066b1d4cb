// Prints the time and memory of the published speaker pipelines on an hour, and of scoring on a GPU if there is one.
import { join } from 'node:path';
import { openGpu, topGaussians } from '../packages/binary-key/dist/index.js';
import { createContext, messageOf, seededRandom, type Device } from '../packages/core/dist/index.js';
import { diarist, library, peakMemory, printRow, race, seconds, speechHour, total, work } from './measure.js';

const hour = speechHour();
printRow(['hour.wav', 'DER', 'Time', 'Times real time', 'As a library', 'Peak memory'], true);
for (const [pipeline, changes, rounds] of [
  ['binary-key-2011', [], 5],
  ['binary-key-2011', ['kbm.size=10000'], 1],
  ['binary-key-2018', [], 3],
  ['gmm-bic', [], 1],
] as const) {
  const found = join(work, 'found.rttm');
  const command = [
    ...diarist,
    'diarize',
    hour,
    '-p',
    pipeline,
    '--device',
    'cpu',
    '-o',
    found,
    ...changes.flatMap((change) => ['--set', change]),
  ];
  const code = `await diarize(args[0], { pipeline: await loadPipeline('${pipeline}', args.slice(1)), device: 'cpu' });`;
  const imported = [...library({ pipelines: 'diarize, loadPipeline' }, code), hour, ...changes];
  const start = performance.now();
  const memory = peakMemory(command);
  // The slow ones are run once, for their memory and their time together.
  const [time, ...others] = rounds > 1 ? race([command, imported], rounds) : [(performance.now() - start) / 1000];
  const { der } = total('-r', join(work, 'hour.rttm'), '-u', join(work, 'hour.uem'), '-s', found);
  printRow([
    [pipeline, ...changes].join(', '),
    (100 * der).toFixed(1),
    seconds(time),
    (3600 / time).toFixed(0),
    others.map(seconds).join(''),
    memory,
  ]);
}

const began = performance.now();
const gpu = await openGpu().catch((error: unknown) => {
  console.log(`\n${messageOf(error)}`);
});
if (gpu) {
  const random = seededRandom(1);
  const matrix = (rows: number) => ({ data: new Float32Array(rows * 19).map(() => 0.5 + random()), shape: [rows, 19] });
  const time = async (device: Device, members: number, frames: number) => {
    const input = { kbm: { means: matrix(members), variances: matrix(members) }, frames: matrix(frames) };
    const start = performance.now();
    await createContext({ device }).call(topGaussians({ top: 1, share: 0.01 }), input);
    return (performance.now() - start) / 1000;
  };
  await time('gpu', 100, 100);
  const startUp = (performance.now() - began) / 1000;
  printRow(
    [
      `An hour on ${gpu.name}`,
      'GPU, warm',
      'SIMD, 1 thread',
      'Ratio to 2 perfect threads',
      'Crossover, in multiply-adds',
    ],
    true,
  );
  for (const members of [256, 896, 3000, 10000]) {
    const [warm, simd] = [await time('gpu', members, 360_000), await time('cpu', members, 360_000)];
    const crossover = simd > warm ? ((startUp * 38 * members * 360_000) / (simd - warm)).toPrecision(2) : 'none';
    printRow([`${members} Gaussians`, seconds(warm), seconds(simd), (simd / 2 / warm).toFixed(1), crossover]);
  }
  console.log(`\nStarting it took ${seconds(startUp)}.`);
}
