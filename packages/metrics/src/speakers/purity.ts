import type { Metric } from '../metric.js';
import { labelDurations, mapSides, mergeOwn, type Sides } from '../rows/side.js';
import { sharedTime } from '../rows/shared-time.js';

/** The share of each hypothesis label's time that its main reference label has. */
export const purity = dominance('purity', ({ reference, hypothesis }) => ({
  reference: hypothesis,
  hypothesis: reference,
}));

/** The share of each reference label's time that its main hypothesis label has. */
export const coverage = dominance('coverage', (sides) => sides);

function dominance(name: string, arrange: (sides: Sides) => Sides): Metric {
  return {
    headlines: [name],
    measure({ evaluated }) {
      const sides = arrange(mapSides(evaluated, mergeOwn));
      const { data, shape } = sharedTime(sides);
      let main = 0;
      for (let at = 0; at < data.length; at += shape[1])
        main += data.subarray(at, at + shape[1]).reduce((a, b) => Math.max(a, b));
      return { main, total: labelDurations(sides.reference).reduce((a, b) => a + b, 0) };
    },
    summarize: ({ main, total }) => ({ [name]: total > 0 ? Math.min(1, main / total) : 1 }),
  };
}
