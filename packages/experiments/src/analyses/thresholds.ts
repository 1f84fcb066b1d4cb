import { ConfigError } from '@diarist/core';
import { configure } from '@diarist/pipelines';
import { drawPanels } from '../draw-panels.js';
import { errorRates, type ErrorRates, type RowNames } from './errors.js';
import { study, type StudyOptions } from './study.js';

/** The errors at one threshold. */
export type ThresholdErrors = RowNames & { readonly threshold: number } & ErrorRates;

const THRESHOLDS = Array.from({ length: 19 }, (_, i) => (i + 1) / 20);

/** DER against the threshold: figure 2 of Werning and Haeb-Umbach. The network runs once on each recording. */
export function analyzeThresholds(options: StudyOptions): Promise<ThresholdErrors[]> {
  return study(options, async ({ names, pipeline: { spec }, each, score }) => {
    if (!spec || !('threshold' in spec)) throw new ConfigError(`${names.pipeline} has no threshold to sweep.`);
    const variants = await Promise.all(THRESHOLDS.map((threshold) => configure({ ...spec, threshold })));
    const found = await each((recording, context) =>
      Promise.all(variants.map((variant) => context.call(variant, recording))),
    );
    return THRESHOLDS.map((threshold, i) => ({
      ...names,
      threshold,
      ...errorRates(score(found.map((all) => all[i]))),
    }));
  });
}

/** The sweep as an SVG, with a panel for each data set and a line for each pipeline. */
export function drawThresholds(rows: readonly ThresholdErrors[]): Promise<string> {
  const sets = [...new Set(rows.map(({ set }) => set))];
  const panels = sets.map((name) => ({
    label: `DER (%) on ${name}`,
    domain: [0, 80] as const,
    points: rows
      .filter(({ set }) => set === name)
      .map(({ threshold, der, pipeline }) => ({ x: threshold, y: 100 * der, line: pipeline })),
  }));
  return drawPanels(panels, { label: 'threshold', domain: [0, 1] });
}
