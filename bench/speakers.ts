// Prints the DER, time and memory of the neural speaker pipelines on an hour beside two peers, and how often names are right.
import { mkdirSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createContext, crop, groupBy, toTimeline, totalDuration } from '../packages/core/dist/index.js';
import { parseRttm, readLabels } from '../packages/io/dist/index.js';
import { readRecords } from '../packages/io/dist/tables.js';
import { fetchWeights } from '../packages/nn/dist/index.js';
import { segmentation } from '../packages/pipelines/dist/index.js';
import { diarist, flags, library, made, measure, printRow, run, seconds, speechHour, total, work } from './measure.js';

const hour = speechHour();
const embedding = join(flags.shared, 'models/campplus.onnx');
const network = await fetchWeights(String(segmentation().spec?.path), createContext());
const script = fileURLToPath(new URL('speaker_peers.py', import.meta.url));

printRow(['hour.wav', 'DER', 'Time', 'Times real time', 'As a library', 'Peak memory'], true);
for (const name of ['hybrid', 'cascade', 'neural', 'senko', 'sherpa-onnx'].filter((own) =>
  new RegExp(flags.only).test(own),
)) {
  const isPeer = name.startsWith('s');
  const { output, time, memory } = measure(
    isPeer
      ? [flags.python, script, name, hour, String(availableParallelism()), network, embedding]
      : [...diarist, 'diarize', hour, '-p', name, '--embedding', embedding],
  );
  const code = 'await diarize(args[0], { pipeline: args[1], embedding: args[2] });';
  const imported = isPeer
    ? ''
    : seconds(measure([...library({ pipelines: 'diarize' }, code), hour, name, embedding]).time);
  writeFileSync(join(work, 'found.rttm'), output);
  const { der } = total('-r', join(work, 'hour.rttm'), '-u', join(work, 'hour.uem'), '-s', join(work, 'found.rttm'));
  printRow([name, (100 * der).toFixed(1), seconds(time), (3600 / time).toFixed(0), imported, memory]);
}

// Every other test voice is enrolled, with 10 s from its last clips, which the conversations do not reach.
const data = join(flags.shared, 'data');
const clips = readRecords(join(data, 'voices/index.tsv'), ['path']).filter(({ split }) => split === 'test');
const enrolled = [...groupBy(clips, ({ speaker = '' }) => speaker)].filter((_, i) => i % 2 === 0);
mkdirSync(join(work, 'voices'), { recursive: true });
for (const [speaker, own] of enrolled) {
  const inputs = own.slice(-2).flatMap(({ path = '' }) => ['-i', join(data, 'voices', path)]);
  made(`voices/${speaker}.wav`, ...inputs, '-filter_complex', 'concat=n=2:v=0:a=1', '-t', '10');
}
const talks = join(data, 'conversations');
const references = await readLabels(talks);
const naming = ['-p', 'cascade', '--embedding', embedding, '--voices', join(work, 'voices')];
const shown = (label: string) => (enrolled.some(([speaker]) => speaker === label) ? label : 'a stranger');
let [right, all] = [0, 0];
for (const { id, segments } of parseRttm(run([...diarist, 'diarize', talks, ...naming]))) {
  for (const turn of references.find((reference) => reference.id === id)?.segments ?? []) {
    const heard = crop(segments, [turn]).filter(({ label }) => shown(label) === shown(turn.label));
    right += totalDuration(toTimeline(heard));
    all += turn.end - turn.start;
  }
}
console.log(`\n${((100 * right) / all).toFixed(1)} % of the speech has the right name, or rightly none.`);
