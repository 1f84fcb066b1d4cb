// Prints how many words go to the wrong speaker, and the time of scoring words beside MeetEval's. See docs/transcripts.md and docs/word-errors.md.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { assignWords, seededRandom, type Annotation } from '../packages/core/dist/index.js';
import { parseLabels, readLabels, readWords } from '../packages/io/dist/index.js';
import { diarist, flags, printRow, run, work } from './measure.js';
import { JITTERS, largestOverlap, wrongWords, type Said } from './simulated-words.js';

const SEEDS = [0, 1, 2, 3, 4];
const TIMES = {
  'True times': (words: Said[]) => [words],
  'Edges ± 0.2 s': (words: Said[]) => SEEDS.map((seed) => JITTERS.edges(words, 0.2, seededRandom(seed))),
  'Words ± 0.2 s': (words: Said[]) => SEEDS.map((seed) => JITTERS.words(words, 0.2, seededRandom(seed))),
  'Drift ± 0.2 s': (words: Said[]) => SEEDS.map((seed) => JITTERS.drift(words, 0.2, seededRandom(seed))),
};

function byAssignWords(words: readonly Said[], turns: Annotation): string[] {
  const segments = words.map(({ start, end, text }) => ({ start, end, text }));
  const { utterances } = assignWords({ id: turns.id, segments }, turns);
  return utterances.flatMap(({ label = '', text = '' }) => text.split(' ').map(() => label));
}

if ('attribution'.includes(flags.only)) {
  printRow(['Recording', 'Turns', ...Object.keys(TIMES)], true);
  for (const [set, id, extension] of [
    ['meetings', 'ES2002a_120-720', 'flac'],
    ['talks', 'gecko_call', 'opus'],
  ]) {
    // prettier-ignore
    const said = (await readWords(join(flags.shared, 'data/words', `${id}.json`)))[0].segments as Said[];
    const path = join(flags.shared, 'data', set, id);
    for (const source of ['Reference', 'x-vector', 'binary-key']) {
      const [turns] = await (source === 'Reference'
        ? readLabels(`${path}.rttm`)
        : parseLabels(run([...diarist, 'diarize', `${path}.${extension}`, '-p', source]), 'found.rttm'));
      const cells = Object.values(TIMES).map((times) => {
        const draws = times(said);
        const mean = (rule: (words: Said[]) => string[]) =>
          Number((draws.reduce((sum, words) => sum + wrongWords(words, rule(words)), 0) / draws.length).toPrecision(3));
        return `${mean((words) => largestOverlap(words, turns.segments))} → ${mean((words) => byAssignWords(words, turns))}`;
      });
      printRow([`${id}, ${said.length} words`, source, ...cells]);
    }
  }
}

/** A meeting of four, by lines of ten words, and an output with a fifth of its words and a twentieth of its speakers wrong. */
function meeting(words: number): string[] {
  const random = seededRandom(words);
  const word = () => `w${Math.floor(5000 ** random())}`;
  const lines = Array.from({ length: words / 10 }, (_, i) => ({
    session_id: 'meeting',
    speaker: Math.floor(4 * random()),
    start_time: 3 * i,
    end_time: 3 * i + 2.9,
    words: Array.from({ length: 10 }, word).join(' '),
  }));
  const heard = lines.map((line) => ({
    ...line,
    speaker: (line.speaker + (random() < 0.05 ? 2 : 1)) % 4,
    words: line.words.replace(/\S+/g, (own) =>
      random() < 0.8 ? own : ['', word(), `${own} ${word()}`][Math.floor(3 * random())],
    ),
  }));
  return [lines, heard].map((entries, i) => {
    const path = join(work, `meeting-${words}-${i}.json`);
    writeFileSync(path, JSON.stringify(entries.map((entry) => ({ ...entry, speaker: `s${entry.speaker}` }))));
    return path;
  });
}

/** A command's output, and its processor time and peak memory by GNU time. */
function cost(command: readonly string[]): [string, string] {
  const log = join(work, 'cost');
  const output = run(['time', '-f', '%U %S %M', '-o', log, ...command]);
  const [user, system, memory] = readFileSync(log, 'utf8').split(' ').map(Number);
  return [output, `${(user + system).toFixed(2)} s, ${(memory / 1024).toFixed(0)} MiB`];
}

if ('scoring'.includes(flags.only)) {
  printRow(['Words', 'Metric', 'diarist', 'MeetEval', 'Errors', "MeetEval's"], true);
  for (const words of [10_000, 100_000]) {
    const [reference, hypothesis] = meeting(words);
    for (const metric of ['cpwer', 'tcpwer', 'wder']) {
      const [report, ours] = cost([
        ...diarist,
        'score',
        '-r',
        reference,
        '-s',
        hypothesis,
        '--metrics',
        metric,
        '--json',
      ]);
      const peer = [
        flags.python,
        '-m',
        'meeteval.wer',
        metric,
        '-r',
        reference,
        '-h',
        hypothesis,
        '--average-out',
        '-',
      ];
      const [answer, theirs] =
        metric === 'wder' || words > 10_000
          ? ['', '']
          : cost([...peer, ...(metric === 'tcpwer' ? ['--collar', '5'] : [])]);
      const errors = (JSON.parse(report) as { total: Record<string, number> }).total[`${metric}Errors`];
      printRow([String(words), metric, ours, theirs, String(errors), /"errors": (\d+)/.exec(answer)?.[1] ?? '']);
    }
  }
}
