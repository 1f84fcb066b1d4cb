export { describeProtocol } from './describe-protocol.js';
export type { Values } from './metric.js';
export { METRICS, type MetricName } from './metrics.js';
export { describeNote, type Note } from './prepare/match-recordings.js';
export { CHOICES, resolveProtocol, type Convention, type Protocol } from './protocol.js';
export { score, type FileScore, type Labels, type Report, type ScoreOptions } from './score.js';
export type { Grouping, GroupScore } from './sounds/group-errors.js';
export type { ErrorRegion } from './speakers/der.js';
export type { Interval, PairedTest, ResampleOptions } from './statistics/resample.js';
