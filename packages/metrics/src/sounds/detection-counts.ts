import { crop, unpackSegments, type LabelledSegment } from '@diarist/core';
import { errorRate, type Metric } from '../metric.js';
import type { Pair } from '../prepare/pair.js';
import { mapSides } from '../rows/side.js';

/** What sed_eval counts in one recording: of grid cells, or of events. */
export interface Counts {
  readonly classes: ReadonlyMap<string, { reference: number; hypothesis: number; correct: number }>;
  /** Found with another label. */
  readonly substitutions: number;
}

type Events = Record<'reference' | 'hypothesis', readonly LabelledSegment[]>;

/** F1 and error rate from counts. Labels are not mapped: they have to be the same. Only the UEM applies. */
export function fromCounts(name: string, countIn: (events: Events, pair: Pair) => Counts): Metric {
  return {
    headlines: [`${name}F1`, `${name}MacroF1`, `${name}ErrorRate`],
    measure(pair) {
      const events = mapSides(pair.annotations, ({ packed }) =>
        pair.uem ? crop(unpackSegments(packed), pair.uem) : unpackSegments(packed),
      );
      const { classes, substitutions } = countIn(events, pair);
      const components: Record<string, number> = { reference: 0, hypothesis: 0, correct: 0, substitutions };
      for (const [label, counts] of classes) {
        for (const [key, value] of Object.entries(counts)) components[key] += components[`${key}:${label}`] = value;
      }
      return components;
    },
    summarize(sums) {
      const { reference, hypothesis, correct, substitutions } = sums;
      const f1 = (suffix: string) => {
        const both = sums[`reference${suffix}`] + sums[`hypothesis${suffix}`];
        return both > 0 ? (2 * sums[`correct${suffix}`]) / both : 1;
      };
      const classes = Object.keys(sums).filter((key) => key.startsWith('reference:') && sums[key] > 0);
      const classF1 = classes.map((key) => f1(key.slice('reference'.length)));
      const [deletions, insertions] = [reference, hypothesis].map((total) => total - correct - substitutions);
      return {
        [`${name}F1`]: f1(''),
        [`${name}MacroF1`]: classes.length > 0 ? classF1.reduce((a, b) => a + b) / classes.length : f1(''),
        [`${name}Precision`]: hypothesis > 0 ? correct / hypothesis : f1(''),
        [`${name}Recall`]: reference > 0 ? correct / reference : f1(''),
        [`${name}ErrorRate`]: errorRate(substitutions + deletions + insertions, reference),
        [`${name}Substitutions`]: substitutions,
        [`${name}Deletions`]: deletions,
        [`${name}Insertions`]: insertions,
        [`${name}References`]: reference,
      };
    },
  };
}
