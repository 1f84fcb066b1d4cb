// Prints the scorer's agreement with published figures, and its time beside its peers'. See docs/benchmarks.md.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom } from '../packages/core/src/random.js';
import { diarist, flags, library, peakMemory, printRow, race, seconds, total, work } from './measure.js';

const [ami, desed] = ['ami', 'desed'].map((set) => (name: string) => join(flags.shared, 'data/scoring', set, name));
const [reference, vbx, uem] = ['reference.rttm', 'vbx.rttm', 'scored.uem'].map(ami);

printRow(['AMI test set', 'Collar', 'Overlap skipped', 'md-eval 22', 'diarist', 'Greatest gap in a part'], true);
for (const line of readFileSync(ami('md-eval-22.tsv'), 'utf8').trim().split('\n').slice(1)) {
  const [system, collar, skip, ...figures] = line.split('\t');
  const ours = total('-r', reference, '-s', ami(system), '-u', uem, '-c', collar, ...(skip === 'yes' ? ['-1'] : []));
  const gap = Math.max(
    ...[ours.reference, ours.miss, ours.falseAlarm, ours.confusion].map((part, i) =>
      Math.abs(part - Number(figures[i])),
    ),
  );
  printRow([system, collar, skip, figures[4], (100 * ours.der).toFixed(2), `${gap.toFixed(3)} s`]);
}
const sounds = total('-r', desed('reference.tsv'), '-s', desed('student.csv'), '--metrics', 'event,segment');
console.log(
  `\nDESED: ${['eventF1', 'eventMacroF1', 'segmentF1'].map((name) => `${name} ${(100 * sounds[name]).toFixed(2)}`).join(', ')}`,
);

const pyannote = `import sys
from pyannote.database.util import load_rttm, load_uem
from pyannote.metrics.diarization import DiarizationErrorRate
metric, reference, hypothesis, uem = DiarizationErrorRate(), load_rttm(sys.argv[1]), load_rttm(sys.argv[2]), load_uem(sys.argv[3])
for uri in reference: metric(reference[uri], hypothesis[uri], uem=uem[uri])`;
const viaLibrary = library(
  { io: 'readPackedLabels as read, readUem', metrics: 'score' },
  'score(await read(args[0]), await read(args[1]), { uem: args[2] && readUem(args[2]) });',
);
const scorers = {
  diarist: [...diarist, 'score', '-r', reference, '-s', vbx, '-u', uem],
  'diarist as a library': [...viaLibrary, reference, vbx, uem],
  'Node, doing nothing': [process.execPath, '-e', ''],
  'spy-der': [
    flags.python,
    '-c',
    'from spyder.der import compute_der_from_rttm as main; main()',
    reference,
    vbx,
    '-u',
    uem,
  ],
  'md-eval': ['sctk', 'md-eval', '-r', reference, '-s', vbx, '-u', uem],
};
const times = [...race(Object.values(scorers), 31), ...race([[flags.python, '-c', pyannote, reference, vbx, uem]], 3)];
printRow(['VBx on AMI', 'Time', "Times diarist's"], true);
[...Object.keys(scorers), 'pyannote.metrics'].forEach((name, i) => {
  printRow([name, seconds(times[i]), (times[i] / times[0]).toFixed(2)]);
});

/** Random turns, in no order, of which about 1.5 sound at once. */
function randomRttm(seed: number, turns: number, recordings: number, labels: number): string {
  const random = seededRandom(seed);
  const pick = (count: number) => Math.floor(random() * count);
  const line = () =>
    `SPEAKER r${pick(recordings)} 1 ${((random() * turns) / recordings).toFixed(3)} ${(3 * random()).toFixed(3)} <NA> <NA> s${pick(labels)} <NA> <NA>\n`;
  const path = join(work, `random-${seed}.rttm`);
  writeFileSync(path, Array.from({ length: turns }, line).join(''));
  return path;
}

printRow(['A million turns a side', 'diarist', 'As a library', 'Peak memory'], true);
for (const [recordings, labels] of [
  [1, 500],
  [1000, 10],
]) {
  const [a, b] = [1, 2].map((seed) => randomRttm(seed, 1e6, recordings, labels));
  const command = [...diarist, 'score', '-r', a, '-s', b];
  printRow([
    `${recordings} × ${labels} labels`,
    ...race([command, [...viaLibrary, a, b]], 3).map(seconds),
    peakMemory(command),
  ]);
}
