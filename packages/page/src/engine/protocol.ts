// What the page may ask of its worker.
import type { Annotation, Hertz, LabelledSegment, Progress, Seconds, Spec, Transcript } from '@diarist/core';
import type { LabelFormat } from '@diarist/io';
import type { Judgement } from '@diarist/speakers';
import type { Turn } from '../editing/draft.js';
import type { Spectrogram } from '../spectrogram.js';

export const PEAKS_PER_SECOND = 100;

/** A pipeline that can run in the page. */
export interface Choice {
  readonly name: string;
  readonly description: string;
}

/** Told how far a task has come, or why its result is not quite what was asked for. */
export type Listener = (news: Progress | string) => void;

/** A recording that was read to its end, or else what is known of one that only the browser might decode. */
export type Opened =
  { readonly path: string; readonly duration: Seconds; readonly peaks: Uint8Array } | { readonly isAudio: boolean };

export interface Engine {
  /** Takes the models' files by their paths. */
  install(files: readonly (readonly [string, Blob])[]): readonly Choice[];
  /** Ends the tasks that are running, which then fail. */
  stop(): void;
  /** Whether a file is to be opened as a recording, and not as labels. */
  isAudio(file: File): Promise<boolean>;
  /** Reads a recording. */
  open(file: File, listener: Listener): Promise<Opened>;
  /** Has the tasks below work on a recording that was read, and lets go of any other. */
  use(path: string, duration: Seconds): void;
  /** Some channels as a WAV. */
  toWav(channels: readonly Float32Array[], sampleRate: Hertz): Blob;
  /** Floats, end to end, as a WAV. They are not read, so hours of them take no memory. */
  join(parts: readonly Blob[], sampleRate: Hertz): Blob;
  /** The recording as a WAV that any browser plays. */
  copy(): Promise<Blob>;
  spectrogram(top: Hertz, listener: Listener): Promise<Spectrogram>;
  diarize(
    pipeline: string,
    speakers: number | undefined,
    listener: Listener,
  ): Promise<{ found: Annotation; spec?: Spec; judgements?: Judgement[] }>;
  judge(turns: readonly Turn[], listener: Listener): Promise<Judgement[]>;
  recluster(
    turns: readonly Turn[],
    listener: Listener,
  ): Promise<{ turns: Turn[]; changed: number; judgements: Judgement[] }>;
  /** Reads the first file, with the others beside it and the settings of `--read`. */
  read(files: readonly File[], settings: readonly string[], asWords: boolean): Promise<Transcript[]>;
  assignWords(transcript: Transcript, turns: Annotation): Annotation;
  format(annotation: Transcript, format: LabelFormat | 'text', pipeline?: Spec): Promise<string>;
  /** Starts to diarize live sound, which `hear` then takes. Without samples, that ends it. */
  listen(sampleRate: Hertz, speakers: number | undefined): Promise<void>;
  hear(samples?: Float32Array): Promise<{ pieces: readonly LabelledSegment[]; peaks: Uint8Array }>;
}
