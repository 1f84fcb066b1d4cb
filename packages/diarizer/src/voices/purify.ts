import { dot, type Audio, type Context, type LabelledSegment, type Seconds, type Timeline } from '@diarist/core';
import { embedExcerpts, type Embedder, type VoiceSample } from './embed-excerpts.js';
import { speakerPrints, type Grouped } from './group-voices.js';

/** A turn shorter than this stays with its cluster. Longer ones are judged in pieces of about `PIECE`. */
const SHORTEST: Seconds = 0.6;
const PIECE: Seconds = 2.5;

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
  const { voices, labels } = grouped;
  const speakers = speakerPrints(grouped);
  const nearest = ({ embedding, seconds }: VoiceSample, own?: number) => {
    const cosines = speakers.map((speaker, i) => {
      // An excerpt is no evidence for itself.
      const share = i === own ? seconds / speaker.seconds : 0;
      return share > 0.999 ? Infinity : (dot(embedding, speaker.embedding) - share) / (1 - share);
    });
    return cosines.indexOf(Math.max(...cosines));
  };

  const turns = clusters.flatMap((times, i) => {
    const isMixed = voices[i].some((sample) => nearest(sample, labels[i]) !== labels[i]);
    return times.flatMap(({ start, end }) => {
      const doubtful = isMixed && end - start >= SHORTEST;
      const count = doubtful ? Math.max(1, Math.round((end - start) / PIECE)) : 1;
      const edge = (k: number) => (k === count ? end : start + (k * (end - start)) / count);
      return Array.from({ length: count }, (_, k) => ({ start: edge(k), end: edge(k + 1), speaker: labels[i], doubtful }));
    });
  });
  const doubtful = turns.filter((turn) => turn.doubtful);
  const samples = await embedExcerpts(audio, doubtful.map((turn) => ({ times: [turn] })), embedder, context); // prettier-ignore
  samples.forEach((sample, i) => (doubtful[i].speaker = nearest(sample)));
  return turns.map(({ start, end, speaker }) => ({ start, end, label: String(speaker) }));
}
