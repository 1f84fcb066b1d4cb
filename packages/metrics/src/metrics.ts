import type { Metric } from './metric.js';
import { eventBased } from './sounds/event-based.js';
import { segmentBased } from './sounds/segment-based.js';
import { clustering } from './speakers/clustering.js';
import { count } from './speakers/count.js';
import { der } from './speakers/der.js';
import { overlap, speech } from './speakers/detection.js';
import { jer } from './speakers/jer.js';
import { coverage, purity } from './speakers/purity.js';

/** The metrics by name. */
export const METRICS = {
  der,
  jer,
  purity,
  coverage,
  speech,
  overlap,
  count,
  clustering,
  segment: segmentBased,
  event: eventBased,
} satisfies Record<string, Metric>;

/** The name of a metric. */
export type MetricName = keyof typeof METRICS;
