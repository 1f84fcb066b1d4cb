// Prints the time and memory of the published speaker pipelines on an hour.
import { join } from 'node:path';
import { diarist, library, measure, printRow, race, seconds, speechHour, total, work } from './measure.js';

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
  const { memory, time: once } = measure(command);
  // The slow ones are run once, for their memory and their time together.
  const [time, ...others] = rounds > 1 ? race([command, imported], rounds) : [once];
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
