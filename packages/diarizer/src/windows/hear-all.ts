import { defineStage, slot, type Audio, type Kind, type Seconds } from '@diarist/core';
import * as z from 'zod';
import { listen, type HeardWindow } from './listen.js';
import { skipSilence } from './skip-silence.js';
import { windowModelKind, type WindowModel } from './window-model.js';

/** What a model heard in all of a recording. */
export interface Hearings {
  readonly model: WindowModel;
  /** When the windows' clock starts. */
  readonly start: Seconds;
  readonly windows: readonly HeardWindow[];
}

const hearingKind: Kind<Audio, Hearings> = {
  name: 'hearing',
  description: "Audio to each window's activities",
};

/** The slow part of a windowed pipeline. As a stage of its own, it is shared by pipelines that only decode differently. */
export const hearAll = defineStage({
  name: 'hear-all',
  kind: hearingKind,
  description: 'Runs a model on overlapping windows.',
  options: { hop: z.number() },
  slots: { model: slot(windowModelKind, 'The model.') },
  async run(audio, settings, context) {
    const model = await context.call(settings.model, audio);
    const { audio: rest, start } = await skipSilence(audio);
    return { model, start, windows: await listen(rest, model, settings.hop * model.window, context) };
  },
});
