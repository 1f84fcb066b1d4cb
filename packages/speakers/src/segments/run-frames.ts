import {
  cropAudio,
  featuresKind,
  FrameCollector,
  progressThrough,
  rowRange,
  zeros,
  type Audio,
  type Context,
  type Frames,
  type Live,
  type Seconds,
  type StageFunction,
} from '@diarist/core';
import * as nn from '@diarist/nn';
import { compileFrames, type FrameModel, type FrameNetwork, type VoiceFrames } from './compile-frames.js';
import { LIVE_CHUNK, liveFrames } from './live-frames.js';

/** The seconds in one run, less its margins, and the same for an excerpt that needs no more. */
const [LONG_CHUNK, SHORT_CHUNK] = [19.2, 3.2];
const SHORT: Seconds = 6;
/** Features are made for this many chunks at a time. */
const CHUNKS = 8;
/** Seconds of audio that features are given past a chunk's margin. */
const AHEAD = 1;

export type { FrameModel, VoiceFrames };

/** A model as a stage of the kind `features`. */
export interface OpenFrameModel extends StageFunction<Audio, VoiceFrames> {
  readonly kind: string;
  /** Opens it for audio that is still arriving. */
  readonly live: () => Promise<Live<VoiceFrames>>;
}

/** Gives the function that runs a model over all of some audio, in WebAssembly. Its frames do not depend on the threads. */
export function openFrameModel(model: FrameModel): OpenFrameModel {
  const compiled = new Map<number, Promise<FrameNetwork>>();
  const networkFor = (chunk: number) => {
    const network = compiled.get(chunk) ?? compileFrames(model, chunk, chunk === LIVE_CHUNK);
    compiled.set(chunk, network);
    return network;
  };
  const run: StageFunction<Audio, VoiceFrames> = async (audio, context) => {
    const network = await networkFor((audio.duration ?? Infinity) > SHORT ? LONG_CHUNK : SHORT_CHUNK);
    return { ...(await runFrames(network, audio, context)), cepstra: model.cepstra };
  };
  const live = async () => liveFrames(await networkFor(LIVE_CHUNK), model.cepstra);
  return Object.assign(run, { kind: featuresKind.name, live });
}

async function runFrames(network: FrameNetwork, audio: Audio, context: Context): Promise<Frames> {
  const { chunk, features, margins, steps, width, lead } = network;
  const [inputStep, step] = steps;
  const span = chunk * CHUNKS * inputStep;
  if ((audio.duration ?? Infinity) > span) audio.keep?.();
  const session = await nn.spreadSession(network.session, audio, context);
  const collector = new FrameCollector(width, audio);
  const silent = await leadingSilence(audio);
  const clock = { start: silent + step / 2, step };
  collector.extend(0, clock);
  const running: { rows: number; output: Promise<nn.Tensors> }[] = [];
  const collect = async (left: number) => {
    for (const { rows, output } of running.splice(0, Math.max(0, running.length - left)))
      collector.extend(rows, clock).set((await output).frames.data.subarray(0, rows * width));
  };

  for (let start = silent, isOver = false; !isOver; start += span) {
    const range = { start: Math.max(silent, start - lead), end: start + span + margins[1] * inputStep + AHEAD };
    const part = { ...cropAudio(audio, range), origin: { audio, start: range.start } };
    const frames = await context.call(features, part);
    const input = zeros(margins[0] + chunk + margins[1], frames.shape[1]);
    const skipped = Math.round((start - range.start) / inputStep);
    const end = Math.min(frames.shape[0], skipped + chunk * CHUNKS);
    for (let first = skipped; first < end; first += chunk) {
      const from = Math.max(0, first - margins[0]);
      const { data } = rowRange(frames, from, first + chunk + margins[1]);
      if (data.length < input.data.length) input.data.fill(0);
      input.data.set(data, (from - first + margins[0]) * frames.shape[1]);
      const output = session.run({ features: { data: input.data, shape: [1, ...input.shape] } });
      // A failure is reported when its turn comes to be collected.
      output.catch(() => undefined);
      running.push({ rows: Math.ceil((Math.min(chunk, end - first) * inputStep) / step - 1e-6), output });
    }
    isOver = end === frames.shape[0] || end <= skipped;
    await collect(isOver ? 0 : 2 * CHUNKS);
    await progressThrough(audio, 'listening', start + span, context);
  }
  return collector.frames;
}

/** The frames start with the first sample that is not zero, so that silence in front shifts the clock and changes nothing else. */
async function leadingSilence(audio: Audio): Promise<Seconds> {
  let count = 0;
  for await (const block of audio.blocks()) {
    let at = 0;
    while (at < block.length && block[at] === 0) at++;
    count += at;
    if (at < block.length) break;
  }
  return count / audio.sampleRate;
}
