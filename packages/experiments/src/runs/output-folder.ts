import { ConfigError } from '@diarist/core';
import {
  findLabelFiles,
  formatRttm,
  guardOutputs,
  liesIn,
  readText,
  unlessEarlierLabels,
  unlessItBegins,
  type Objection,
  listedPath,
} from '@diarist/io';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { digest } from '../cache/digest.js';
import type { DatasetSource } from '../data/read-dataset.js';
import type { Finished, Results } from '../results/results.js';
import { describePoint } from '../tuning/space.js';
import type { Plan, Prepared } from './conduct.js';

const unlessEarlierResults = unlessItBegins(/^\{\n {2}"format": "diarist-results",/, 'a file of results');

/** A tuned pipeline's first line holds a hash of the rest, so that one which the user has edited is known. */
const sealed = (text: string) => `# Chosen by diarist run (${digest(text).slice(0, 8)})\n${text}`;
const unlessEarlierWinner: Objection = (path) => {
  const text = readFileSync(path, 'utf8');
  return text === sealed(text.slice(text.indexOf('\n') + 1))
    ? undefined
    : 'is not a tuned pipeline as diarist wrote it';
};

/** Checks all that an experiment will write into its output folder, and gives the function that writes it. */
export async function openOutputFolder(
  output: string,
  { sets, systems }: Prepared,
  { file, force, tune }: { readonly file?: string; readonly force?: boolean; readonly tune?: Plan['tune'] },
): Promise<(finished: Finished) => Promise<void>> {
  const resultsPath = join(output, 'results.json');
  const turnsPath = (set: string, system: string) => join(output, fileName(set), `${fileName(system)}.rttm`);
  for (const folder of [output, ...sets.map(({ name }) => join(output, fileName(name)))]) {
    const around = sets.find(({ source }) => isInside(folder, source, folder !== output));
    if (around)
      throw new ConfigError(
        `${folder} lies in the data set "${around.name}", where results would pass for labels. Set another "output".`,
      );
  }

  const inputs = [
    ...(file === undefined ? [] : [file]),
    ...sets.flatMap(({ source, items }) => [...filesOf(source), ...items.map(({ path }) => path)]),
    ...systems.flatMap(({ files, labels }) =>
      Object.keys(files).flatMap((path) => (labels ? findLabelFiles(path) : path)),
    ),
  ];
  const earlier = earlierSystems(resultsPath);
  const objections = new Map([[resultsPath, unlessEarlierResults]]);
  const winnerPath = (family: string) => join(output, `${fileName(family)}.tuned.yaml`);
  const tuned = tune ? systems.filter(({ point }) => Object.keys(point).length > 0) : [];
  for (const { family } of tuned) objections.set(winnerPath(family), unlessEarlierWinner);
  const validated = tune?.folds ? tuned.map((system) => ({ ...system, name: system.family })) : [];
  for (const set of sets)
    for (const { name, spec, files } of [...systems, ...validated]) {
      const givesNames = !spec || Object.keys(files).length > 0;
      objections.set(
        turnsPath(set.name, name),
        unlessEarlierLabels({ givesNames, isListed: earlier.get(set.name)?.has(name) }),
      );
    }
  const objection: Objection = (path, contents) => objections.get(path)?.(path, contents);
  const write = await guardOutputs([...objections.keys()], { inputs, force, objection, origin: 'found' });

  return async ({ results, turns }) => {
    for (const [set, found] of turns)
      for (const [system, annotations] of found.systems) await write(turnsPath(set, system), formatRttm(annotations));
    for (const [family, { point, spec }] of winnersOf(results)) {
      const chosen = describePoint(point).join(' ').replace(/\s/g, ' ');
      if (spec) await write(winnerPath(family), sealed(`# ${chosen}\n${JSON.stringify(spec, undefined, 2)}\n`));
    }
    await write(resultsPath, `${JSON.stringify(results, undefined, 2)}\n`);
  };
}

/** What tuning chose, for each pipeline that had a grid. */
function winnersOf({ tune, datasets }: Results) {
  if (tune === undefined) return [];
  const { tuning, pipelines } = datasets[tune];
  const chosen = Object.values(pipelines).filter(({ chosen, point }) => chosen && Object.keys(point).length > 0);
  return tuning ? Object.entries(tuning) : chosen.map((row) => [row.family, row] as const);
}

/** By data set, the systems that an earlier run wrote turns for. */
function earlierSystems(resultsPath: string): Map<string, Set<string>> {
  try {
    const { datasets } = JSON.parse(readText(resultsPath)) as Results;
    return new Map(Object.entries(datasets).map(([name, { pipelines }]) => [name, new Set(Object.keys(pipelines))]));
  } catch {
    return new Map();
  }
}

/** Labels are looked for all the way down. Among audio whose labels are elsewhere, only turns right beside it would mislead. */
function isInside(folder: string, { audio, labels = audio }: DatasetSource, holdsTurns: boolean): boolean {
  const home = /\.scp$/i.test(audio) ? dirname(audio) : audio;
  return liesIn(folder, labels) || (holdsTurns && liesIn(folder, home) && liesIn(home, folder));
}

/** The files that a data set is given as, with the references that a NeMo manifest names. */
function filesOf({ audio, labels, words, transcript, uem, only }: DatasetSource): string[] {
  const listed = /\.(jsonl?|manifest)$/i.test(audio) ? readText(audio).match(/"[^"]+\.rttm"/gi) : undefined;
  const references = (listed ?? []).map((text) => listedPath(JSON.parse(text) as string, audio));
  return [audio, labels, words, transcript, uem, only, ...references].filter((path) => typeof path === 'string');
}

/** A name as a file's, on any system. One that had to change by more than its spaces gets a hash, so that no two collide. */
function fileName(name: string): string {
  const plain = name.replaceAll(' ', ',');
  const safe = plain.replace(/^\.|[^\p{L}\p{N}_=,.+-]/gu, '_').slice(0, 80);
  return safe === plain && !name.includes(',') ? safe : `${safe}-${digest(name).slice(0, 8)}`;
}
