import { InputError, messageOf, type Annotation, type Spec } from '@diarist/core';
import { normalizeId } from '../files/recording-id.js';
import { oneLine } from './lines.js';

/** Raised whenever a reader of the last version would misread the next. Every earlier version must still be read. */
const VERSION = 1;

/** diarist's own format, which holds everything in an annotation, and the pipeline that made it. */
export function formatJson(annotations: readonly Annotation[], pipeline?: Spec): string {
  return `${JSON.stringify({ version: VERSION, pipeline, recordings: annotations }, undefined, 2)}\n`;
}

/** The annotations in diarist's JSON. */
export function parseJson(text: string, name = 'JSON'): Annotation[] {
  const fail = (message: string): never => {
    throw new InputError(`${name}: ${message}`);
  };
  let document: unknown;
  try {
    document = JSON.parse(text);
  } catch (error) {
    fail(`it is not valid JSON. ${oneLine(messageOf(error))}`);
  }
  const { version, recordings } = fields(document);
  if (typeof version === 'number' && version > VERSION)
    fail(`it is of format version ${version}. Update diarist to read it.`);
  if (version !== VERSION || !Array.isArray(recordings))
    return fail('it is not diarist\'s JSON, which has "version" and "recordings".');

  return recordings.map((recording: unknown, i) => {
    const { id, segments, duration = 0, channel = '', marks = [] } = fields(recording);
    if (
      typeof id !== 'string' ||
      !isTime(duration) ||
      typeof channel !== 'string' ||
      !Array.isArray(segments) ||
      !Array.isArray(marks)
    ) {
      return fail(`recording ${i + 1} needs an "id" and "segments", and any "duration" in seconds.`);
    }
    for (const [j, segment] of [...(segments as unknown[]), ...(marks as unknown[])].entries()) {
      const { start, end, label } = fields(segment);
      if (isTime(start) && isTime(end) && end >= start && typeof label === 'string') continue;
      fail(`segment ${j + 1} of "${id}" needs a "label", a "start" in seconds, and an "end" that is not before it.`);
    }
    return { ...(recording as Annotation), id: normalizeId(id) };
  });
}

function fields(value: unknown): Readonly<Record<string, unknown>> {
  return Object(value) as Record<string, unknown>;
}

function isTime(value: unknown): value is number {
  return typeof value === 'number' && value >= 0 && value < Infinity;
}
