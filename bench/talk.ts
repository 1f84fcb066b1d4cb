// Reruns the experiments of Anguera and Bonastre's talk: the tables and the plot of docs/binary-key-2011.md.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  audioFromSamples,
  createContext,
  readSamples,
  type Audio,
  type StageFunction,
} from '../packages/core/dist/index.js';
import { drawPanels, readDataset } from '../packages/experiments/dist/index.js';
import { openAudio } from '../packages/io/dist/index.js';
import { score } from '../packages/metrics/dist/index.js';
import * as p from '../packages/pipelines/dist/index.js';
import { flags, printRow } from './measure.js';

const sets = await Promise.all(
  ['meetings', 'conversations'].map(async (name) => {
    const folder = join(flags.shared, 'data', name);
    const items = await readDataset({ audio: folder }, console);
    const audio: Audio[] = [];
    for (const { id, path } of items) audio.push(audioFromSamples(await readSamples(await openAudio(path)), 16000, id));
    return { name, folder, items, audio };
  }),
);

/** Scores a pipeline on both sets. It is made for a set's folder, and the time is the processor's, without decoding. */
async function measure(make: (folder: string) => p.Pipeline | Promise<p.Pipeline>) {
  const reports = [];
  const before = process.cpuUsage();
  for (const { folder, items, audio } of sets) {
    const pipeline = await make(folder);
    const found = [];
    for (const own of audio) found.push(await createContext({ device: 'cpu' }).call(pipeline, { audio: own }));
    const uem = items.map(({ id, region = [] }) => ({ id, segments: region }));
    reports.push(score(items, found, { uem }));
  }
  const { user, system } = process.cpuUsage(before);
  const factor =
    (user + system) / 1e6 / sets.flatMap(({ audio }) => audio).reduce((sum, { duration = 0 }) => sum + duration, 0);
  return { reports, factor, cells: reports.map(({ total }) => (100 * total.der).toFixed(1)) };
}

const changed = (name: string, changes: readonly string[]) => (folder: string) =>
  p.loadPipeline(name, changes.map((change) => change.replace('=REFERENCE', `=${folder}`))); // prettier-ignore
const ORACLE = ['select=oracle', 'select.path=REFERENCE'];
const SPEECH = ['speech=reference-speech', 'speech.path=REFERENCE', 'fill=0'];

printRow(['System', 'meetings', 'conversations', 'Real-time factor'], true);
const results: Awaited<ReturnType<typeof measure>>[] = [];
for (const [title, name, changes] of [
  ['`gmm-bic`', 'gmm-bic', []],
  ['`binary-key-2011`', 'binary-key-2011', []],
  ['with 500 Gaussians', 'binary-key-2011', ['kbm.size=500']],
  ['with an EM-trained GMM for its KBM', 'binary-key-2011', ['kbm=em-gmm']],
  ['with the oracle for Ts', 'binary-key-2011', ORACLE],
  ['with that GMM and the oracle', 'binary-key-2011', ['kbm=em-gmm', ...ORACLE]],
  ["with the reference's speech", 'binary-key-2011', SPEECH],
  ["`gmm-bic` with the reference's speech", 'gmm-bic', SPEECH],
  ['`gmm-bic` with the oracle', 'gmm-bic', ORACLE],
  ['`binary-key-2018`', 'binary-key-2018', []],
  ['with the spectral count for the elbow', 'binary-key-2018', ['select.otherwise=eigengap']],
  ['`binary-key`', 'binary-key', []],
] as const) {
  const result = await measure(changed(name, changes));
  results.push(result);
  printRow([title, ...result.cells, result.factor.toPrecision(2)]);
}

printRow(['Recording', 'Speakers', '`gmm-bic`', '`binary-key-2011`', '`binary-key`'], true);
for (const [s, { items }] of sets.entries()) {
  for (const { id, segments } of items) {
    const ders = [0, 1, results.length - 1].map(
      (i) => results[i].reports[s].files.find((file) => file.id === id)?.der ?? NaN,
    );
    printRow([
      id,
      String(new Set(segments.map(({ label }) => label)).size),
      ...ders.map((der) => (100 * der).toFixed(1)),
    ]);
  }
}

printRow(['Then', 'meetings', 'conversations'], true);
const steps: string[] = [];
for (const step of [
  [],
  ['features=mfcc'],
  ['normalize=whiten', 'kbm=farthest-means'],
  ['votes=top-gaussians'],
  ['quiet=0.15', 'segment=0.7', 'context=0.44'],
  ['start=ward-start'],
  ['resegment=viterbi', 'resegmentAt=0.76'],
  ['distance=graph-distance'],
  ['select=stop-distance'],
  ['repeats=find-repeats', 'window=480'],
]) {
  steps.push(...step);
  printRow([
    step.map((change) => `\`${change}\``).join(' ') || '`binary-key-2011`',
    ...(await measure(changed('binary-key-2011', steps))).cells,
  ]);
}

/** A stage whose results, once recorded, are given again in the same order. */
function replayed<Input, Output>(stage: StageFunction<Input, Output>): [StageFunction<Input, Output>, () => Output] {
  const outputs: Output[] = [];
  return [
    async (input, context) => outputs[outputs.push(await stage(input, context)) - 1],
    () => outputs.splice(0, 1)[0],
  ];
}

printRow(['Gaussians', 'meetings, Ts', 'conversations, Ts', 'meetings, oracle', 'conversations, oracle'], true);
const points: { x: number; y: number; line: string; set: number }[] = [];
for (const size of [100, 200, 500, 896, 2000, 5000, 10000]) {
  const [kbm, votes] = [replayed(p.gaussianPool({ size })), replayed(p.topGaussians({ top: 1, share: 0.01 }))];
  const Ts = await measure(() => p.binaryKey2011({ kbm: kbm[0], votes: votes[0] }));
  const oracle = await measure((path) => p.binaryKey2011({ kbm: kbm[1], votes: votes[1], select: p.oracle({ path }) }));
  printRow([String(size), ...Ts.cells, ...oracle.cells]);
  for (const [line, { reports }] of Object.entries({ Ts, oracle }))
    points.push(...reports.map(({ total }, set) => ({ x: size, y: 100 * total.der, line, set })));
}
const panels = sets.map(({ name }, s) => ({
  label: `DER (%) on ${name}`,
  domain: [0, 60] as const,
  points: points.filter(({ set }) => set === s),
}));
writeFileSync(
  new URL('../docs/images/kbm-size.svg', import.meta.url),
  await drawPanels(panels, { label: 'Gaussians in the KBM', type: 'log' }),
);
