import type { Audio, Context, Seconds } from '@diarist/core';
import { cutWindows } from './cut-windows.js';
import type { Hearing, WindowModel } from './window-model.js';

/** What a model heard in one window of a recording. */
export interface HeardWindow extends Hearing {
  /** The window's first frame, counted from the recording's. */
  readonly first: number;
}

/** Windows that go through a model at once. */
const BATCH = 4;

/** Runs a model over all of a recording. */
export async function listen(audio: Audio, model: WindowModel, hop: Seconds, context: Context): Promise<HeardWindow[]> {
  const heard: HeardWindow[] = [];
  const hear = async (windows: readonly Audio[]) => {
    const starts = windows.map(({ origin }) => origin?.start ?? 0);
    const hearings = await model.hear(windows);
    heard.push(...hearings.map((hearing, i) => ({ ...hearing, first: Math.round(starts[i] / model.step) })));
    await context.progress('diarizing', audio.duration ? starts[0] / audio.duration : undefined);
  };
  const waiting: Audio[] = [];
  for await (const window of cutWindows(audio, { ...model, hop }))
    if (waiting.push(window) === BATCH) await hear(waiting.splice(0));
  if (waiting.length > 0) await hear(waiting);
  return heard;
}
