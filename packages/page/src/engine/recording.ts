// The tasks that work on the open recording.
import { byTime, createContext, readSamples, specOf, usesOf, walkStages } from '@diarist/core';
import type { AnyStageFactory, Audio, Context, Hertz, Recording, RunOptions, Seconds } from '@diarist/core';
import { formatWav, holdsAudio, openAudio } from '@diarist/io';
import { diarizeWith, pooled, STAGES, withAudio, type Pipeline } from '@diarist/pipelines';
import { judgeTurns, reclusterTurns } from '@diarist/speakers';
import type { Turn } from '../editing/draft.js';
import { cutAs } from '../editing/edits.js';
import { drawSpectrogram } from '../spectrogram.js';
import { drawWaveform } from '../waveform.js';
import { existsSync, mount, unlinkSync } from './host/fs.js';
import { needsBrowser } from './host/others.js';
import { PEAKS_PER_SECOND, type Choice, type Engine, type Listener } from './protocol.js';
import { channelsAsWav } from './wav-blob.js';

const [MOST_PEAKS, MOST_COLUMNS] = [3e6, 2e5];
/** Milliseconds between two reports of progress. */
const PAUSE = 150;

const pipelines = new Map<string, Pipeline>();
const representation = pooled();
const voiceModel = JSON.stringify(representation.spec?.model);

let current: { path: string; duration: Seconds; voices?: unknown } = { path: '', duration: 0 };
let controller = new AbortController();

/** A pipeline can run here if it can be made without options, and needs neither onnxruntime nor a file that the page lacks. */
function runnable(factory: AnyStageFactory): Pipeline[] {
  try {
    const pipeline = factory(undefined) as unknown as Pipeline;
    const uses = walkStages(pipeline).map(usesOf);
    return uses.every(({ onnxruntime, files = [] }) => onnxruntime !== true && files.every(existsSync))
      ? [pipeline]
      : [];
  } catch {
    return [];
  }
}

export const install: Engine['install'] = (files) => {
  for (const [path, blob] of files) mount(path, blob);
  return STAGES.filter(({ definition }) => definition.kind.name === 'pipeline')
    .flatMap(runnable)
    .map((pipeline): Choice => {
      const { name, description } = pipeline.setup.definition;
      pipelines.set(name, pipeline);
      return { name, description };
    });
};

/** The frames of the voices are kept, so that the doubts and clustering again need no second listening. */
function optionsFor(listener: Listener): RunOptions {
  const [own, { path }] = [current, current];
  let whole: Audio | undefined;
  let due = 0;
  return {
    signal: controller.signal,
    threads: 1,
    onWarning: (message) => {
      listener(message.replace(path.slice(0, path.lastIndexOf('/') + 1), ''));
    },
    onProgress(progress) {
      if (performance.now() < due) return;
      due = performance.now() + PAUSE;
      listener(progress);
    },
    async intercept(stage, input, compute) {
      // The first stage that is called is given the whole recording.
      whole ??= (input as Partial<Recording>).audio;
      if (input !== whole || JSON.stringify(specOf(stage)) !== voiceModel) return compute();
      return (own.voices ??= await compute());
    },
  };
}

function withRecording<T>(listener: Listener, use: (audio: Audio, context: Context) => Promise<T>, sampleRate?: Hertz) {
  const options = optionsFor(listener);
  return withAudio(current.path, { ...options, sampleRate }, (audio) => use(audio, createContext(options)));
}

const judge = (turns: readonly Turn[], listener: Listener) =>
  withRecording(listener, (audio, context) => judgeTurns({ audio, turns, representation }, context));

const toBlob = (samples: Float32Array, sampleRate: Hertz) =>
  new Blob([formatWav(samples, sampleRate) as Uint8Array<ArrayBuffer>], { type: 'audio/wav' });

const mounted = new Set<string>();
let opened = 0;

export const recording = {
  stop() {
    controller.abort();
    controller = new AbortController();
  },

  async open(file, listener) {
    const path = mount(`/audio-${++opened}/${file.name}`, file);
    mounted.add(path);
    try {
      const audio = await openAudio(path, { name: file.name, onWarning: listener });
      const peaksPerSecond = Math.min(PEAKS_PER_SECOND, MOST_PEAKS / (audio.duration ?? 1));
      const peaks = await drawWaveform(audio, peaksPerSecond, createContext(optionsFor(listener)));
      return { path, duration: audio.duration ?? 0, peaks };
    } catch (error) {
      if (needsBrowser(error)) return { isAudio: holdsAudio(path) };
      throw error;
    }
  },

  use(path, duration) {
    for (const other of mounted) if (other !== path && mounted.delete(other)) unlinkSync(other);
    current = { path, duration };
  },

  toWav: channelsAsWav,

  copy: () =>
    withRecording(
      () => undefined,
      async (audio) => toBlob(await readSamples(audio), audio.sampleRate),
    ),

  spectrogram: (top, listener) =>
    withRecording(
      listener,
      (audio, context) => drawSpectrogram(audio, Math.min(200, MOST_COLUMNS / current.duration), context),
      2 * top,
    ),

  async diarize(name, speakers, listener) {
    const pipeline = pipelines.get(name) as Pipeline;
    const found = await diarizeWith(pipeline, current.path, { ...optionsFor(listener), speakers });
    const isFree = current.voices !== undefined && !found.segments.some(({ band }) => band);
    return { found, spec: pipeline.spec, judgements: isFree ? await judge(found.segments, listener) : undefined };
  },

  judge,

  async recluster(given, listener) {
    const parts = await withRecording(listener, (audio, context) =>
      reclusterTurns({ audio, turns: given, representation }, context),
    );
    const turns = given.flatMap((turn, i) => cutAs(turn, parts[i])).sort(byTime);
    const changed = given.filter(({ label }, i) => parts[i].some((part) => part.label !== label)).length;
    return { turns, changed, judgements: await judge(turns, listener) };
  },
} satisfies Partial<Engine>;
