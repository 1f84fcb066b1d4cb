export * from './centroid.js';
export * from './combine-annotations.js';
export { doverLap, type DoverLapOptions } from './dover-lap.js';
export { embeddingLink, rootSeconds } from './embedding-link.js';
export { mergeVoices } from './merge-voices.js';
export * from './standard/index.js';
export { graphAhc } from './graph/graph-ahc.js';
export { findTwoModes, type TwoModes } from './two-modes.js';
export * from './turn-taking.js';
