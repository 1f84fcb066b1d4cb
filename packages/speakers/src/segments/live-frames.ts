import {
  createContext,
  framesFrom,
  joinFrames,
  openLive,
  roundUp,
  rowRange,
  zeros,
  type Frames,
  type Live,
} from '@diarist/core';
import * as nn from '@diarist/nn';
import type { FrameNetwork, VoiceFrames } from './compile-frames.js';

/** The seconds in one run of a stream's network. */
export const LIVE_CHUNK = 0.16;

/** How far a network has come. */
interface Progress {
  readonly carried: nn.Tensors;
  /** Features that do not yet fill a chunk. */
  readonly waiting: Frames;
  /** The index of the next frame of the output. Those before the audio are negative. */
  readonly next: number;
}

/** Runs a network on audio as it arrives, to the same frames as on the whole recording. */
export async function liveFrames(network: FrameNetwork, cepstra: number | undefined): Promise<Live<VoiceFrames>> {
  const { session, chunk, margins, width } = network;
  const [inputStep, step] = network.steps;
  const rows = Math.round((chunk * inputStep) / step);
  const features = await openLive(network.features, createContext());
  const none = await features.rest();
  const blank = (count: number) => ({ ...none, ...zeros(count, none.shape[1]) });

  async function run({ carried, waiting, next }: Progress, ...more: Frames[]) {
    const input = joinFrames(waiting, ...more);
    const runs = Math.floor(input.shape[0] / chunk);
    const all = { ...zeros(runs * rows, width), start: (next + 0.5) * step, step, cepstra };
    for (let i = 0; i < runs; i++) {
      const { data, shape } = rowRange(input, i * chunk, (i + 1) * chunk);
      carried = await session.run({ ...carried, features: { data, shape: [1, ...shape] } });
      all.data.set(carried.frames.data, i * rows * width);
    }
    const after = { carried, waiting: framesFrom(input, runs * chunk), next: next + runs * rows };
    return { frames: framesFrom(all, Math.min(runs * rows, Math.max(0, -next))), after };
  }

  // The margin before the audio is zeros, and as many more as make a chunk end where a frame does.
  const warming = roundUp(margins[0] + margins[1], chunk);
  const empty = session.program.inputs.map(
    ({ name, shape }) => [name, { data: new Float32Array(nn.sizeOf(shape)), shape }] as const,
  );
  let progress: Progress = {
    carried: Object.fromEntries(empty),
    waiting: blank(warming - margins[1]),
    next: (-warming / chunk) * rows,
  };
  let heard = 0;
  return {
    async push(samples) {
      const fresh = await features.push(samples);
      const { frames, after } = await run(progress, fresh);
      [progress, heard] = [after, heard + fresh.shape[0]];
      return frames;
    },
    async rest() {
      const last = await features.rest();
      const total = heard + last.shape[0];
      const { frames } = await run(progress, last, blank(roundUp(total, chunk) - total + margins[1]));
      return { ...frames, ...rowRange(frames, 0, Math.ceil((total * rows) / chunk) - Math.max(0, progress.next)) };
    },
  };
}
