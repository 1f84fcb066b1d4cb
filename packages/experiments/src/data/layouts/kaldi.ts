import { groupBy, InputError, type Annotation } from '@diarist/core';
import { forEachLine, normalizeId, parseSegment, readLabels, readText, splitLines } from '@diarist/io';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { regionsOf, type Listing } from '../pair-up.js';
import type { DatasetSource } from '../read-dataset.js';
import { listedPath } from './listed-path.js';

/** The rows of one of Kaldi's tables: a key, and the rest of the line. */
function readTable<T>(path: string, parse: (key: string, rest: string) => T): T[] {
  const rows: T[] = [];
  forEachLine(path, splitLines(readText(path)), (line) => {
    if (/^\s*(#|$)/.test(line)) return;
    const [, key, rest] = /^(\S+)\s+(.+)$/.exec(line.trim()) ?? [];
    if (!key) throw new InputError('a line needs an id, a space and what the id stands for.');
    rows.push(parse(key, rest));
  });
  return rows;
}

/** A Kaldi data folder. Its labels are in `rttm`, or else in `segments` and `utt2spk`. A command in `wav.scp` is never run. */
export async function listKaldi(scp: string, source: DatasetSource): Promise<Listing> {
  const folder = dirname(scp);
  const entries = readTable(scp, (key, rest) => ({ id: normalizeId(key), rest }));
  const isCommand = ({ rest }: { rest: string }) => rest.endsWith('|');
  const rttm = source.labels ?? ['rttm', 'ref.rttm'].map((name) => join(folder, name)).find(existsSync);
  const hasSegments = ['segments', 'utt2spk'].every((name) => existsSync(join(folder, name)));
  return {
    recordings: entries
      .filter((entry) => !isCommand(entry))
      .map(({ id, rest }) => ({ id, path: listedPath(rest.replace(/^"(.*)"$/, '$1'), scp) })),
    references: rttm === undefined && hasSegments ? readSegments(folder) : await readLabels(rttm ?? folder),
    regions: regionsOf(source.uem ?? [join(folder, 'uem')].find(existsSync), folder),
    notes: [
      {
        message: 'Left out, since wav.scp gives a command, which is not run; give the file itself',
        ids: entries.filter(isCommand).map(({ id }) => id),
      },
    ],
  };
}

function readSegments(folder: string): Annotation[] {
  const speakers = new Map(readTable(join(folder, 'utt2spk'), (utterance, speaker) => [utterance, speaker] as const));
  const turns = readTable(join(folder, 'segments'), (utterance, rest) => {
    const [id, start = '', end = ''] = rest.split(/\s+/);
    const label = speakers.get(utterance);
    if (label === undefined) throw new InputError(`utt2spk has no speaker for "${utterance}".`);
    return { id: normalizeId(id), segment: { ...parseSegment(start, end), label } };
  });
  return [...groupBy(turns, ({ id }) => id)].map(([id, own]) => ({ id, segments: own.map(({ segment }) => segment) }));
}
