import { findTwoModes, presenceOf, repeatedShare, turnTaking, type TwoModes } from '@diarist/clustering';
import {
  ANY_COUNT,
  dot,
  groupBy,
  maskToTimeline,
  row,
  sumRows,
  totalDuration,
  toUnitRows,
  viterbiPath,
  zeros,
  type CountRange,
  type Seconds,
  type Tensor,
} from '@diarist/core';
import { cutSegments, WINDOWS } from './cut-segments.js';
import type { VoiceFrames } from './run-frames.js';
import { embeddingsOf, meanFrames, medianLength } from './voice-space.js';

/** In less speech than this two modes are often chance, and shorter windows say more about the words than the voice. */
const [LEAST, SHORTEST]: Seconds[] = [120, 0.95];
/** What chance adds to the evidence, times the root of the seconds. */
const CHANCE = 0.35;
/** The smaller voice's least share of the speech, and how far the two must take turns. */
const [SHARE, TURNS] = [0.15, 0.72];
/** The windows from one to the next that shares no audio with it. */
const APART = Math.ceil(WINDOWS.window / WINDOWS.hop);
/** The nats that a change of voice costs within speech, and at a pause. */
const [SWITCH, PAUSE] = [4, 1.5];
/** Two speakers whose embeddings have this cosine were parted along the wrong line, if the gap would move this share of their speech. */
const [ALIKE, MOVED] = [0.65, 0.1];
/** Among many speakers, only the most alike threes are tried as two. */
const MOST_TRIPLES = 4;

/** Some of a recording's frames, in order, and which of all its frames have no overlap. */
interface Speech {
  readonly frames: VoiceFrames;
  readonly spoken: Int32Array;
  readonly isSolo: Uint8Array;
}

/**
 * New labels for the spoken frames, given each speaker's sum of frames. Similar voices at one microphone differ less than either's
 * pitch and effort vary, so no cosine parts them. But one voice varies smoothly, and two leave a gap that minutes of speech show.
 */
export function splitSpeakers(
  speech: Speech,
  given: Int32Array,
  sums: Tensor,
  { threshold, min, max }: CountRange & { readonly threshold: number },
): Int32Array {
  const labels = given.slice();
  const places = groupBy(labels.keys(), (i) => labels[i]);
  const voices = toUnitRows(embeddingsOf(sums, speech.frames));
  const speakers = [...places.keys()];
  const cosine = (a: number, b: number) => dot(row(voices, a), row(voices, b));
  const pairs = speakers
    .flatMap((a) => speakers.filter((b) => b > a && cosine(a, b) > ALIKE).map((b) => [a, b]))
    .sort(([a, b], [c, d]) => cosine(c, d) - cosine(a, b));
  const triples = pairs
    .flatMap(([a, b]) =>
      speakers.filter((c) => c > b && Math.min(cosine(a, c), cosine(b, c)) > ALIKE).map((c) => [a, b, c]),
    )
    .filter((group) => group.every((label) => (places.get(label)?.length ?? 0) * speech.frames.step >= LEAST));
  const split = (own: Int32Array) => splitVoices({ ...speech, spoken: own.map((i) => speech.spoken[i]) }, threshold);

  let [count, unused] = [speakers.length, sums.shape[0]];
  for (const group of [...triples.slice(0, MOST_TRIPLES), ...pairs, ...speakers.map((a) => [a])]) {
    const next = count + 2 - group.length;
    if ((next > count && next > max) || (next < count && next < min) || !group.every((label) => places.has(label)))
      continue;
    const own = Int32Array.from(group.flatMap((label) => places.get(label) ?? [])).sort();
    const path = split(own);
    if (!path) continue;
    // In a long talk, a voice may have been parted by its moods, between which there is no gap.
    if (group.length === 3 && [0, 1].some((mode) => split(own.filter((_, i) => path[i] === mode)))) continue;
    for (const label of group) places.delete(label);
    const names = [group[0], group.at(1) ?? unused++];
    const moved = own.filter((at, i) => labels[at] !== names[path[i]]).length / own.length;
    if (group.length === 2 && Math.min(moved, 1 - moved) < MOVED) continue;
    path.forEach((mode, i) => (labels[own[i]] = names[mode]));
    count = next;
  }
  return labels;
}

/** Which of two voices has each frame, or nothing if they are one. */
function splitVoices({ frames, spoken, isSolo }: Speech, threshold: number): Int32Array | undefined {
  const { step, shape } = frames;
  if (spoken.length * step < LEAST) return undefined;
  const mask = new Uint8Array(shape[0]);
  for (const t of spoken) mask[t] = isSolo[t];
  const times = cutSegments(maskToTimeline(mask, frames), [], WINDOWS).filter((own) => totalDuration(own) > SHORTEST);
  if (times.length * WINDOWS.hop < LEAST / 3) return undefined;
  const rows = embeddingsOf(meanFrames(frames, times), frames);
  const [, width] = rows.shape;
  const length = medianLength(rows, width);
  toUnitRows(rows);

  const starts = times.map(([{ start }]) => start);
  const { direction, bias, evidence } = findTwoModes(rows)
    .map((modes) => ({ ...modes, evidence: evidenceOf(modes, rows, starts) }))
    .reduce((best, modes) => (modes.evidence > best.evidence ? modes : best));
  const isEnough = (seconds: Seconds) => seconds >= LEAST && evidence >= threshold + CHANCE / Math.sqrt(seconds);
  if (!isEnough(spoken.length * step)) return undefined;
  // A few phrases played again and again leave gaps between them too. This is slow, so it comes last.
  const weights = Float32Array.from(times, totalDuration);
  const repeated = repeatedShare({ vectors: rows, metric: 'cosine', times, weights, count: ANY_COUNT });
  if (!isEnough((1 - repeated) * spoken.length * step)) return undefined;

  // Frames differ in length, so the bias goes along the mean, and the plane through the origin.
  const mean = Float32Array.from(sumRows(rows), (sum) => sum / times.length);
  const along = bias / dot(mean, mean);
  const plane = direction.map((x, d) => ((x + along * mean[d]) * step) / (length * WINDOWS.window));
  const scores = zeros(spoken.length, 2);
  spoken.forEach((t, i) => (scores.data[2 * i] = dot(row(frames, t).subarray(0, width), plane)));
  const path = viterbiPath(
    scores,
    Float32Array.from(spoken, (t, i) => (t - 1 === spoken[i - 1] ? SWITCH : PAUSE)),
  );
  return path.includes(0) && path.includes(1) ? path : undefined;
}

/**
 * The modes' gain, times the correlation of their odds from a window to the next. Modes that are kinds of sounds do not last so
 * long, and those that are one voice's moods or rooms do not take turns.
 */
function evidenceOf({ gain, share, direction, bias }: TwoModes, rows: Tensor, starts: readonly Seconds[]): number {
  const odds = starts.map((_, i) => dot(row(rows, i), direction) + bias);
  const [first, second] = [true, false].map((isFirst) => presenceOf(starts.filter((_, i) => odds[i] > 0 === isFirst)));
  const steps = odds.flatMap((x, i) => (starts[i + APART] - starts[i] < 2 ? [x - odds[i + APART]] : []));
  if (Math.min(share, 1 - share) < SHARE || turnTaking(first, second) < TURNS || steps.length < odds.length / 10)
    return 0;
  const mean = odds.reduce((a, b) => a + b) / odds.length;
  const power = (values: number[]) => values.reduce((sum, x) => sum + x * x, 0) / values.length;
  return gain * (1 - power(steps) / (2 * power(odds.map((x) => x - mean))));
}
