import {
  ANY_COUNT,
  assign,
  defineStage,
  groupBy,
  pipelineKind,
  totalDuration,
  zeros,
  type Seconds,
} from '@diarist/core';
import type { Audio, Context, CountRange, Settings, Timeline } from '@diarist/core';
import * as z from 'zod';
import type { Grouping, LinkInput } from '../linking/link-kind.js';
import { groupVoices, speakerSamples, voiceOptions, voiceSlots } from '../voices/group-voices.js';
import { likeness, voiceprint } from '../voices/voiceprint.js';
import { hearAll, type Hearings } from '../windows/hear-all.js';
import { hopOption, windowedDiarizer } from '../windows/windowed-diarizer.js';
import { activitySlots, soloTimes } from './activity.js';

const options = {
  hop: hopOption,
  ...voiceOptions(2),
  least: z
    .number()
    .min(0)
    .default(0.75)
    .describe(
      'Seconds that a local speaker must speak alone to take part in clustering. The others are only assigned.',
    ),
};
const slots = { ...activitySlots, ...voiceSlots };

/** With less than this on its own, a local speaker is embedded with the overlap left in. */
const LEAST_SOLO: Seconds = 0.25;

/** pyannote's method: segmentation, an embedding of each window's speakers, and constrained clustering. */
export const neuralDiarizer = defineStage({
  name: 'neural-diarizer',
  kind: pipelineKind,
  description: "Embeds each window's local speakers, clusters them, and gives those of one window different speakers.",
  options,
  slots,
  async run(recording, settings, context) {
    const { audio, speakers = ANY_COUNT } = recording;
    const { hop, model } = settings;
    const heard = await context.call(hearAll({ hop, model }), audio);
    const link = (input: LinkInput) => linkLocals(input, { audio, heard, speakers }, settings, context);
    return context.call(windowedDiarizer({ hop, model, link }), recording);
  },
});

async function linkLocals(
  { windows, channels }: LinkInput,
  { audio, heard, speakers }: { audio: Audio; heard: Hearings; speakers: CountRange },
  settings: Settings<typeof options, typeof slots>,
  context: Context,
): Promise<Grouping> {
  if (channels.length < 2) return { count: channels.length, cut: () => new Int32Array(channels.length) };
  const { threshold } = heard.model;
  const solo = windows.map((window) => soloTimes(window, heard, threshold));
  const clusters = channels.map(({ window, index }): Timeline => {
    if (totalDuration(solo[window][index]) >= LEAST_SOLO) return solo[window][index];
    const { data, shape } = windows[window].activities;
    const alone = { data: data.map((activity, i) => (i % shape[1] === index ? activity : 0)), shape };
    return soloTimes({ ...windows[window], activities: alone }, heard, threshold)[index];
  });
  const long = channels.map(({ window, index }) => totalDuration(solo[window][index]) >= settings.least);
  const counted = long.filter(Boolean).length >= speakers.min ? long : undefined;
  // The clusters are the network's own, so its hints would say nothing new.
  const grouped = await groupVoices({ audio, clusters, hints: [], speakers, counted }, settings, context);

  const known = speakerSamples(grouped).map((samples) => voiceprint(samples, grouped.scale));
  const labels = new Int32Array(channels.length);
  const fits = new Float32Array(channels.length);
  for (const own of groupBy(channels.keys(), (i) => channels[i].window).values()) {
    const prints = own.map((i) => voiceprint(grouped.voices[i], grouped.scale));
    const scores = prints.map((print) => known.map((speaker) => likeness(print, speaker)));
    const weights = zeros(own.length, known.length);
    weights.data.set(scores.flatMap((row, k) => row.map((score) => score * Math.sqrt(prints[k].seconds))));
    assign(weights).forEach((speaker, k) => {
      labels[own[k]] = speaker >= 0 ? speaker : scores[k].indexOf(Math.max(...scores[k]));
      fits[own[k]] = scores[k][labels[own[k]]];
    });
  }
  // If more speakers must be found, they are the local ones that fit worst.
  const misfits = [...channels.keys()].sort((a, b) => Number(long[b]) - Number(long[a]) || fits[a] - fits[b]);
  const cut = (count: number) => {
    const more = labels.slice();
    misfits.slice(0, Math.max(0, count - known.length)).forEach((channel, i) => (more[channel] = known.length + i));
    return more;
  };
  return { count: known.length, cut };
}
