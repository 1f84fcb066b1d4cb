import type { Report } from '@diarist/metrics';
import { readManifest } from '../dmix/manifest.js';
import { study, type StudyOptions, type Trial } from './study.js';

/** What a row of results is about. */
export type RowNames = Trial['names'];

/** The strict DER and its parts, as fractions of the reference's time. */
export type ErrorRates = Readonly<Record<'der' | 'miss' | 'falseAlarm' | 'confusion', number>>;

/** A score's total as rates. */
export function errorRates({ total }: Report): ErrorRates {
  const rate = (seconds = 0) => (total.reference ? seconds / total.reference : Number(seconds > 0));
  return {
    der: total.der,
    miss: rate(total.miss),
    falseAlarm: rate(total.falseAlarm),
    confusion: rate(total.confusion),
  };
}

const diarizeEach = ({ pipeline, each }: Trial) => each((recording, context) => context.call(pipeline, recording));

/** DER with its parts: tables 1 and 2 of Werning and Haeb-Umbach. */
export function analyzeErrors(options: StudyOptions): Promise<(RowNames & ErrorRates)[]> {
  return study(options, async (trial) => [{ ...trial.names, ...errorRates(trial.score(await diarizeEach(trial))) }]);
}

/** The errors on the events from one source, as fractions of those events' time. */
export interface SourceErrors extends RowNames {
  /** `base` for a recording's own events, and `added` for those mixed in. */
  readonly source: string;
  readonly miss: number;
  readonly falseAlarm: number;
}

/** Misses and false alarms by where the events came from, on sets from {@link mix}: their table 3. */
export function analyzeSources(options: StudyOptions): Promise<SourceErrors[]> {
  const manifests = new Map(options.sets.map((folder) => [folder, readManifest(folder)]));
  return study(options, async (trial) => {
    const added = new Map(manifests.get(trial.folder)?.recordings.map(({ id, label }) => [id, label]));
    const { groups = [] } = trial.score(await diarizeEach(trial), {
      groups: (label, id) => (added.get(id) === label ? 'added' : 'base'),
    });
    return groups
      .flatMap(({ group, missRate, falseAlarmRate }) =>
        group ? [{ ...trial.names, source: group, miss: missRate, falseAlarm: falseAlarmRate }] : [],
      )
      .reverse();
  });
}
