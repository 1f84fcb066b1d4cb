import { centroid, likeness } from '@diarist/clustering';
import { extent, type Audio, type Context, type LabelledSegment, type Seconds, type Timeline } from '@diarist/core';
import { embedExcerpts, type Embedder, type EmbeddedExcerpt } from './embed-excerpts.js';
import { speakerSamples, type Grouped } from './group-voices.js';

/** A turn shorter than this stays with its cluster. Longer ones are judged in pieces of about `PIECE`. */
const SHORTEST: Seconds = 0.6;
const PIECE: Seconds = 2.5;
/** Another speaker must be this much more alike, since the cluster is evidence too. */
const LOYALTY = 0.1;
/** Only who speaks this near a cluster can be mixed into it. Among all the speakers of a day, someone is nearer by chance. */
const REACH: Seconds = 600;

/**
 * The clusters' turns, labelled by speaker. A cluster with an excerpt that is nearer another speaker than its own holds
 * two voices, so each of its turns is embedded and goes to the nearest speaker.
 */
export async function purify(
  audio: Audio,
  clusters: readonly Timeline[],
  grouped: Grouped,
  embedder: Embedder,
  context: Context,
): Promise<LabelledSegment[]> {
  const { voices, labels, calibration } = grouped;
  const samples = speakerSamples(grouped);
  const speakers = samples.map((own) => centroid(own, calibration));
  const spans = clusters.map(extent);
  const rivals = spans.map(
    ({ start, end }) => new Set(labels.filter((_, i) => spans[i].start < end + REACH && start < spans[i].end + REACH)),
  );
  const nearest = (sample: EmbeddedExcerpt, cluster: number, isPart: boolean) => {
    const own = labels[cluster];
    const print = centroid([sample], calibration);
    const scores = speakers.map((speaker, i) =>
      rivals[cluster].has(i) ? likeness(print, speaker) + (i === own ? LOYALTY : 0) : -Infinity,
    );
    if (isPart) {
      // An excerpt is no evidence for itself.
      const others = samples[own].filter((other) => other !== sample);
      scores[own] = others.length > 0 ? likeness(print, centroid(others, calibration)) + LOYALTY : Infinity;
    }
    return scores.indexOf(Math.max(...scores));
  };

  const turns = clusters.flatMap((times, i) => {
    const isMixed = voices[i].some((sample) => nearest(sample, i, true) !== labels[i]);
    return times.flatMap(({ start, end }) => {
      const doubtful = isMixed && end - start >= SHORTEST;
      const count = doubtful ? Math.max(1, Math.round((end - start) / PIECE)) : 1;
      const edge = (k: number) => (k === count ? end : start + (k * (end - start)) / count);
      return Array.from({ length: count }, (_, k) => ({
        start: edge(k),
        end: edge(k + 1),
        cluster: i,
        speaker: labels[i],
        doubtful,
      }));
    });
  });
  const doubtful = turns.filter((turn) => turn.doubtful);
  const heard = await embedExcerpts(audio, doubtful.map((turn) => ({ times: [turn] })), embedder, context); // prettier-ignore
  heard.forEach((sample, i) => (doubtful[i].speaker = nearest(sample, doubtful[i].cluster, false)));
  return turns.map(({ start, end, speaker }) => ({ start, end, label: String(speaker) }));
}
