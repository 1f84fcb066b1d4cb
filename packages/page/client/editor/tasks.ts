// What the worker does with the open recording.
import { effect, signal } from '@preact/signals';
import { judged, toAnnotation, toDraft, type Draft } from '../../src/editing/draft.js';
import { spoken } from '../../src/editing/edits.js';
import { topFrequency } from '../../src/top-frequency.js';
import { counted } from '../viewer/clock.js';
import { choices, engine, runTask } from './engine.js';
import { given } from './sessions.js';
import { assigned, audio, commit, draft, noteJudgements, picture, remark, session } from './state.js';

export const pipeline = signal(given.pipeline ?? '');
/** The number of speakers as it is typed. Empty leaves it to the pipeline. */
export const count = signal('');
export const wantedCount = () => (count.value.trim() === '' ? undefined : Number(count.value));

export const hasAudio = () => audio.value?.file !== undefined;
export const areSounds = () => topFrequency(draft.value.turns) !== undefined;

/** The words that new turns take over: the transcript, or else the text that the turns have. */
export function wordsOf({ transcript, turns, about }: Draft): Draft['transcript'] {
  const segments = spoken(turns);
  return transcript ?? (segments.length > 0 ? { id: about.id ?? '', segments } : undefined);
}

export async function diarize(): Promise<void> {
  const name = pipeline.value || choices.value[0].name;
  const isDone = await runTask('Diarizing', async ({ listener, wait }) => {
    const { found, spec, judgements } = await wait(engine.diarize(name, wantedCount(), listener()));
    const segments = judged(found.segments, judgements);
    const next = { ...toDraft({ ...found, segments }), pipeline: spec, transcript: wordsOf(draft.value) };
    const what = topFrequency(segments) ? 'sound' : 'speaker';
    commit(
      { draft: next },
      segments.length > 0
        ? `Found ${counted(next.speakers.length, what)} in ${counted(segments.length, 'turn')}`
        : 'Found nothing',
    );
  });
  if (isDone) await showSounds();
}

/** Turns that came from a file, or from a pipeline without embeddings, are judged when that is first wanted. */
export async function judge(): Promise<boolean> {
  const { turns } = draft.value;
  if (areSounds() || !hasAudio() || turns.every(({ isFixed, sureness }) => isFixed ?? sureness !== undefined))
    return true;
  return runTask('Comparing the voices', async ({ listener, wait }) => {
    noteJudgements(turns, await wait(engine.judge(turns, listener())));
  });
}

export const recluster = () =>
  runTask('Clustering again', async ({ listener, wait }) => {
    // A correction that is made meanwhile must count too.
    for (let before: Draft | undefined; before !== draft.value;) {
      before = draft.value;
      const { turns, changed, judgements } = await wait(engine.recluster(before.turns, listener()));
      if (before !== draft.value) continue;
      if (changed === 0) {
        noteJudgements(before.turns, judgements);
        remark.value = 'Clustered again, and no turn changed';
      } else {
        const next = judged(turns, judgements);
        commit(
          { draft: { ...before, turns: next, pipeline: undefined } },
          `Clustered again, and ${counted(changed, 'turn')} changed`,
        );
      }
      return;
    }
  });

export async function toggleSpectrogram(): Promise<void> {
  if (picture.value) picture.value = undefined;
  else
    await runTask('Drawing the spectrogram', async ({ listener, wait }) => {
      picture.value = await wait(engine.spectrogram(topFrequency(draft.value.turns) ?? 8000, listener()));
    });
}

/** Sounds are shown on a spectrogram that reaches their frequencies. */
export async function showSounds(): Promise<void> {
  if (!hasAudio() || !areSounds() || picture.value?.top === topFrequency(draft.value.turns)) return;
  picture.value = undefined;
  await toggleSpectrogram();
}

/** The draft as it is written, with a transcript's words on its turns. */
export async function result(own: Draft) {
  const { id = '', duration, name } = session.peek() ?? {};
  const turns = toAnnotation(own, { id, duration: audio.peek() ? duration : own.about.duration });
  const file = audio.peek() ? name : own.about.file;
  return { ...(own.transcript ? await engine.assignWords(own.transcript, turns) : turns), file };
}

/** Gives the words to the turns again after each correction. */
export function followWords(): void {
  effect(() => {
    const own = draft.value;
    if (!own.transcript) assigned.value = undefined;
    else void result(own).then(({ utterances }) => own === draft.peek() && (assigned.value = utterances));
  });
}
