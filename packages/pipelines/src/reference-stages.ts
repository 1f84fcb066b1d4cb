// Stages that are told the answer, to show what another step costs. No preset uses them.
import { partitionTurns, selectKind } from '@diarist/binary-key';
import { defineStage, InputError, speechKind, toTimeline, unpackSegments, type LabelledSegment } from '@diarist/core';
import { findLabelFiles, readPackedLabels, recordingId, type ReadOptions } from '@diarist/io';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { readSchema } from './read-schema.js';

const options = {
  path: z.string().describe("The reference: a label file or a folder of them. A recording's is found by its id."),
  read: readSchema,
};

async function referenceOf(
  id: string,
  { path, read }: { path: string; read?: ReadOptions },
): Promise<LabelledSegment[]> {
  const inFile = async (source: string | string[]) =>
    (await readPackedLabels(source, read)).filter((annotation) => annotation.id === id);
  // Reading all of a folder for each of its recordings would take time that grows with their square.
  const rttm = join(path, `${id}.rttm`);
  const named = existsSync(rttm) ? [rttm] : findLabelFiles(path).filter((file) => recordingId(file) === id);
  // A fault in that file is met again below, unless the folder has a better kind.
  const near = await inFile(named).catch(() => []);
  const own = near.length > 0 ? near : await inFile(path);
  if (own.length === 0) throw new InputError(`${path} has nothing for the recording "${id}".`);
  return own.flatMap(({ packed }) => unpackSegments(packed));
}

/** The reference's speech in place of a detector. */
export const referenceSpeech = defineStage({
  name: 'reference-speech',
  kind: speechKind,
  description: 'An oracle: the times at which anyone speaks in a reference.',
  options,
  uses: ({ path }) => ({ files: [path], recordingId: true }),
  run: async ({ id }, source) => toTimeline(await referenceOf(id, source)),
});

/** The best partition in place of a way to select one. */
export const oracle = defineStage({
  name: 'oracle',
  kind: selectKind,
  description: 'An oracle: the partition with the lowest DER against a reference.',
  options,
  uses: ({ path }) => ({ files: [path], recordingId: true }),
  async run({ evidence, candidates }, source) {
    const { score } = await import('@diarist/metrics');
    const { id } = evidence;
    const reference = { id, segments: await referenceOf(id, source) };
    const errors = candidates.map(
      ({ partition }) => score(reference, { id, segments: partitionTurns(evidence, partition) }).total.confusion,
    );
    return candidates[errors.lastIndexOf(Math.min(...errors))];
  },
});
