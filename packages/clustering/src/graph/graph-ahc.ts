import { clusteringKind, copyRows, defineStage, viterbiPath, zeros, type Items } from '@diarist/core';
import * as z from 'zod';
import type { Group } from '../groups.js';
import { clusterItems, summarise, type Problem } from '../standard/cluster-items.js';
import { alone, joinGroups, spaceOf, weightOf, type Space } from '../standard/space.js';
import { mergeClusters } from './merge-clusters.js';
import { linkNeighbours, SHORT } from './neighbours.js';
import { sequenceOf, type Sequence } from './sequence.js';

/** The rows that are clustered at once: about an hour of sliding windows. */
const STRETCH = 9000;
/**
 * The first clusters have this many seconds each, and number at most so many for each root of a second, and in all. One voice
 * in many more would spread its links so thinly that no two of them merged.
 */
const [SECONDS, GROWTH, MOST] = [3, 4, 128];
/** The first round of merges asks for this much more, and the rows are then assigned again. */
const CAUTION = 0.12;
/** In a crowd, a row is linked to this share of the mean speaker's rows, if that thins the graph so far. */
const [SHARE, THINNER] = [1 / 3, 0.8];
/** The seconds that a repeat counts for. */
const REPEATED = 1e-3;

const number = (fallback: number) => z.number().min(0).max(10).default(fallback);

/** Agglomerative clustering by centroids and a neighbour graph. */
export const graphAhc = defineStage({
  name: 'graph-ahc',
  kind: clusteringKind,
  description:
    'AHC by the cosine of two centroids and the share of nearest-neighbour links that join them, with Viterbi reassignment.',
  options: {
    threshold: z.number().default(0.21).describe('The score at which merging stops. Higher finds more speakers.'),
    early: number(0).describe(
      'This over 1 more than the minutes of speech is added to it, for a stream that has just begun.',
    ),
    graph: number(0.38).describe("The weight, in the score, of the logarithm of two clusters' share of links."),
    doubt: number(0.3).describe("This over each cluster's seconds is added, since a short one resembles nothing much."),
    density: z.number().positive().default(0.7).describe('Neighbours for each square root of the number of rows.'),
    crowd: z
      .int()
      .min(1)
      .default(12)
      .describe('If it finds more speakers than this, and they are short, it starts again with fewer neighbours.'),
    switchCost: number(0.1).describe(
      'What a change of speaker costs when rows are reassigned, in seconds times cosine.',
    ),
    smallest: number(2).describe(
      'A cluster with fewer seconds than this, in rows of over 0.75 s, gives its rows to the others.',
    ),
    across: number(0.68).describe(
      'Clusters that do not take turns are one voice on two lines if the part of their vectors that ignores the line has this cosine.',
    ),
    crowding: number(0.07).describe('That threshold rises by this times the logarithm of the number of clusters.'),
    turns: number(0.5).describe('And by this as far as the two take turns.'),
    certain: number(0.95).describe('From this cosine of that part, any two clusters are one voice.'),
    hints: number(2).describe(
      'What the score loses for each share, over a half, of their time together in which a segmentation network heard two clusters as different. A short cluster gains up to a fifth of that for each share under a half.',
    ),
  },
  ignores: (_, isGiven) => (isGiven('hints') === false ? ['hints'] : []),
  run(given, options, context) {
    const sequence = sequenceOf(given);
    const minutes = sequence.seconds.reduce((a, b) => a + b, 0) / 60;
    const settings = { ...options, threshold: options.threshold + options.early / (1 + minutes) };
    const items = { ...given, weights: sequence.seconds };

    const cluster = async ({ space, groups, count }: Problem) => {
      const reassign = (clusters: readonly Group[], rows: readonly number[], smallest = 0) => {
        const large = clusters.filter(
          (own) =>
            weightOf(
              space,
              own.filter((i) => given.weights[i] > SHORT),
            ) >= smallest,
        );
        const next =
          large.length > 0
            ? joinGroups(alone(rows), bestPath(space, large, rows, { ...sequence, ...settings }))
            : [rows];
        return next.length < count.min ? clusters : next;
      };
      // The neighbours are found with all that tells voices apart, and the centroids compared without the line.
      const voices = invariantSpace(items) ?? space;
      const certain = voices === space ? Infinity : settings.certain;
      const all = groups.flat();
      const clusterStretch = async (rows: readonly number[], density: number, done: number) => {
        const { links, repeats } = linkNeighbours(space, rows, { ...sequence, lengths: given.weights }, density);
        for (const i of repeats) space.weights[i] = voices.weights[i] = REPEATED;
        const seconds = weightOf(space, rows);
        const most = Math.max(2, count.min, Math.floor(Math.min(seconds / SECONDS, GROWTH * Math.sqrt(seconds), MOST)));
        const problem = {
          space: voices,
          links,
          softLinks: given.softLinks,
          spans: sequence.spans,
          count: { ...count, max: Infinity },
        };
        let clusters = reassign(await summarise(space, rows, most, context), rows);
        for (const [caution, smallest] of [
          [CAUTION, 0],
          [0, settings.smallest],
        ]) {
          const rule = { ...settings, threshold: settings.threshold + caution, across: Infinity, certain };
          clusters = reassign(mergeClusters(clusters, problem, rule), rows, smallest);
          await context.progress('clustering', done);
        }
        return { clusters, links };
      };
      const size = Math.ceil(all.length / Math.ceil(all.length / STRETCH));
      const [found, links]: [Group[], number[][]] = [[], []];
      for (let first = 0; first < all.length; first += size) {
        const [rows, done] = [all.slice(first, first + size), first / all.length];
        let own = await clusterStretch(rows, settings.density, done);
        // A voice with few rows runs out of neighbours of its own, and its other links would join it to strangers.
        const fitting = (SHARE * Math.sqrt(new Set(own.links).size)) / own.clusters.length;
        if (own.clusters.length > settings.crowd && fitting < THINNER * settings.density)
          own = await clusterStretch(rows, fitting, done);
        found.push(...own.clusters);
        links.push(own.links);
      }
      return mergeClusters(
        found,
        { space: voices, links: links.flat(), softLinks: given.softLinks, spans: sequence.spans, count },
        { ...settings, certain },
      );
    };
    return clusterItems(items, { most: Infinity, byRow: true, cluster }, context);
  },
});

/** Each row's cluster on the path that has the greatest sum of cosines with the centroids, less the costs of changing. */
function bestPath(
  space: Space,
  clusters: readonly Group[],
  rows: readonly number[],
  { seconds, inertia, switchCost }: Sequence & { switchCost: number },
): Int32Array {
  const count = clusters.length;
  const against = space.against(clusters);
  const own = against(clusters).data;
  const scales = clusters.map((_, k) => Math.max(1e-12, own[k * count + k]) ** -0.5);
  const scores = against(alone(rows));
  rows.forEach((i, at) => {
    for (let k = 0; k < count; k++) scores.data[at * count + k] *= scales[k] * seconds[i];
  });
  return viterbiPath(
    scores,
    Float32Array.from(rows, (i) => switchCost * inertia[i]),
  );
}

function invariantSpace(items: Items): Space | undefined {
  if (!('vectors' in items) || items.invariant === undefined) return undefined;
  const [rows, width] = items.vectors.shape;
  const vectors = zeros(rows, items.invariant);
  copyRows(items.vectors.data, width, vectors.data, items.invariant, rows);
  return spaceOf({ ...items, vectors });
}
