import {
  allowedTimes,
  ANY_COUNT,
  byTime,
  clusteringKind,
  crop,
  defineStage,
  intersection,
  joinTurns,
  numberLabels,
  pipelineKind,
  relabel,
  representationKind,
  slot,
  softLinks,
  speechKind,
  type Context,
  type Recording,
  type Settings,
} from '@diarist/core';
import * as z from 'zod';
import { byChannel } from '../channels/by-channel.js';
import { joinOptions } from '../channels/join-speakers.js';
import { channelsKind, mixed } from '../channels/own-speech.js';
import { overlapOptions } from '../pipelines/around-overlap.js';
import { secondSpeakers } from '../pipelines/fill-speech.js';
import { boundariesKind, nearestTurns } from './boundaries.js';
import { cutSegments, WINDOWS } from './cut-segments.js';
import { pausesKind, SHORT_PAUSE, shortPauses } from './pauses.js';

const options = {
  window: z.number().min(0.2).max(30).default(WINDOWS.window).describe('The seconds in a segment.'),
  hop: z.number().min(0.08).max(30).default(WINDOWS.hop).describe('Seconds from one segment to the next.'),
  fill: z.number().min(0).optional().describe(`${overlapOptions.fill.description} By default \`pauses\` decides.`),
  ...joinOptions,
};

const slots = {
  speech: slot(speechKind, 'Voice activity detection.'),
  overlap: slot(speechKind, 'Overlapped speech detection.'),
  representation: slot(representationKind, 'Describes the voice in each segment.'),
  cluster: slot(clusteringKind, 'Decides which segments are one speaker.'),
  boundaries: slot(boundariesKind, 'Finds where the speaker changes.'),
  pauses: slot(pausesKind, 'Decides how long a speaker may pause within a turn.', shortPauses()),
  channels: slot(channelsKind, 'Notices channels that carry different people. Each is then diarized alone.', mixed()),
};

/** The field's usual pipeline, with a slot for each step. */
export const segmentDiarizer = defineStage({
  name: 'segment-diarizer',
  kind: pipelineKind,
  description: 'VAD, an embedding of each sliding window, clustering, resegmentation and overlap assignment.',
  options,
  slots,
  check: ({ window, hop }) => (hop > window ? 'needs a hop no longer than its window' : undefined),
  gives: () => ['speakers'],
  ignores: ({ fill }, isGiven) => [
    ...(isGiven('speech') ? ['speech', 'fill', 'pauses'] : fill === undefined ? [] : ['pauses']),
    ...(isGiven('hints') ? ['overlap'] : []),
  ],
  async run(recording, stages, context) {
    recording.audio.keep?.();
    // This read of the mix, which runs beside its decoder, also measures the channels.
    if (!recording.speech) await context.call(stages.speech, recording.audio);
    const within = (part: Recording) => diarizeSegments(part, stages, context);
    const found = await byChannel(recording, { ...stages, within, several: true }, context);
    if (!found) return within(recording);
    const segments = recording.speech ? found.segments : joinTurns(found.segments, stages.fill ?? SHORT_PAUSE);
    let count = 0;
    return relabel(
      { ...found, segments: crop(segments, allowedTimes(recording)).sort(byTime) },
      () => `speaker${++count}`,
    );
  },
});

async function diarizeSegments(recording: Recording, stages: Settings<typeof options, typeof slots>, context: Context) {
  const { audio, speakers: count = ANY_COUNT, speech: given, hints } = recording;
  audio.keep?.();
  const detected = given ?? (await context.call(stages.speech, audio));
  const allowed = allowedTimes(recording);
  const speech = intersection(detected, allowed);
  if (speech.length === 0) return { id: audio.id, duration: audio.duration, segments: [] };

  // The pipeline that gives hints has already taken the overlap out of the speech.
  const overlap = hints ? [] : intersection(await context.call(stages.overlap, audio), speech);
  const times = cutSegments(speech, overlap, stages);
  const embedded = await context.call(stages.representation, { audio, times });
  const links = hints && {
    softLinks: softLinks(hints, nearestTurns({ speech, times, labels: Int32Array.from(times.keys()) })),
  };
  const labels = await context.call(stages.cluster, { ...embedded, ...links, times, count });
  const first = await context.call(stages.boundaries, { audio, speech, times, labels, count });
  const second = secondSpeakers(first, overlap, undefined);
  const fill = given ? 0 : (stages.fill ?? (await context.call(stages.pauses, { audio, speech })));
  const turns = crop(joinTurns([...first, ...second], fill), allowed);
  return { id: audio.id, duration: audio.duration, segments: numberLabels(turns, 'speaker') };
}
