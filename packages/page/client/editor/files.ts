// Files in and out.
import { extent, messageOf, type Transcript } from '@diarist/core';
import { toDraft, type Turn } from '../../src/editing/draft.js';
import { hasTurns, labelsFor } from '../../src/labels-for.js';
import { clock, counted } from '../viewer/clock.js';
import { saveFile } from '../viewer/embedded.js';
import { fileNameOf, format } from '../viewer/save-labels.js';
import { engine } from './engine.js';
import { begin, fitTurns, keyOf, openRecording } from './sessions.js';
import { audio, commit, draft, notices, remark, session, tell } from './state.js';
import { loadWork } from './store.js';
import { diarize, result, showSounds, wordsOf } from './tasks.js';

/** Kaldi's files that are read with `segments`. */
const COMPANION = /^(utt2spk|spk2utt|text|wav\.scp|reco2\w+)$/;

/** Takes a file's turns in the place of those that there are. Lines that are nobody's stay as words, so that none is lost. */
function takeTurns(found: Transcript, name: string): void {
  const turns = found.segments.filter((turn): turn is Turn => turn.label !== undefined);
  const { end } = extent(turns);
  const next = toDraft({ ...found, segments: turns });
  const isPartly = turns.length < found.segments.length;
  const hasText = turns.some(({ text }) => text);
  const transcript = next.transcript ?? (isPartly ? found : hasText ? undefined : wordsOf(draft.value));
  commit({ draft: { ...next, transcript } }, `Read ${counted(turns.length, 'turn')} from ${name}`);
  fitTurns();
  if (audio.value && end > audio.value.seconds + 1)
    tell({
      text: `${name} has turns up to ${clock(end)}, and the audio ends at ${clock(audio.value.seconds)}. Are they for this recording?`,
    });
}

/** A file that says who speaks gives turns, unless only its words are wanted. One that does not gives words. */
export function take(found: Transcript, name: string, asWords = false): void {
  if (hasTurns(found) && !asWords) takeTurns(found, name);
  else {
    commit({ draft: { ...draft.value, transcript: found } }, `Read the words of ${name}`);
    if (format.value === 'rttm') format.value = 'srt';
  }
}

async function readLabels(files: readonly File[], asWords: boolean, settings: readonly string[] = []): Promise<void> {
  const { name } = files[0];
  const again =
    (words: boolean, more: string[] = []) =>
    () => {
      notices.value = [];
      return readLabels(files, words, [...settings, ...more]);
    };
  try {
    const found = await labelsFor((words) => engine.read(files, settings, words), {
      name,
      id: session.value?.id,
      asWords,
    });
    if (!session.value) {
      // Any earlier work on this file stays a step back.
      const key = `labels ${await keyOf(files[0])}`;
      begin({ key, name, id: found.id, duration: extent(found.segments).end }, (await loadWork(key))?.history);
    }
    take(found, name, asWords);
    if (!hasTurns(found) && !asWords && !/\.json$/i.test(name))
      tell({
        text: `${name} does not say who speaks, so it was read as a transcript.`,
        offers: [{ label: 'Its texts are the labels', run: again(false, ['label=text']) }],
      });
  } catch (error) {
    // Where the command would ask for a flag, the page offers a button.
    const [text, advice = ''] = messageOf(error).split(' Say so with ');
    const ways = [...advice.matchAll(/--read (?:"([^"]+)"|(\S*[^\s.]))/g)].map((match) => match[1] || match[2]);
    const ask = (way: string) => (/=[A-Z_,]{3,}$/.test(way) ? (prompt(text, way) ?? way) : way);
    tell({
      text,
      isError: true,
      offers: ways.map((way) => ({ label: `Read with ${way}`, run: () => again(asWords, [ask(way)])() })),
    });
  }
}

/** Opens whatever was dropped or chosen: a recording, labels, a transcript, or those together. */
export async function openFiles(files: readonly File[], asWords = false): Promise<void> {
  notices.value = [];
  const kinds = await Promise.all(files.map((file) => engine.isAudio(file).catch(() => true)));
  const [recordings, texts] = [files.filter((_, i) => kinds[i]), files.filter((_, i) => !kinds[i])];
  if (recordings.length > 0 && !(await openRecording(recordings[0]))) return;
  if (recordings.length > 1) tell({ text: `The page opens one recording at a time, and took ${recordings[0].name}.` });
  if (recordings.length > 0 && draft.value.turns.length > 0)
    remark.value = 'Your work on this recording is as you left it';
  for (const file of texts.filter(({ name }) => texts.length === 1 || !COMPANION.test(name)))
    await readLabels([file, ...texts.filter((other) => other !== file)], asWords);
  await (recordings.length > 0 && draft.value.turns.length === 0 ? diarize() : showSounds());
}

export async function exportLabels(): Promise<void> {
  try {
    const [own, wanted] = [draft.value, format.value];
    const annotation = await result(own);
    const text = await engine.format(annotation, wanted, own.pipeline);
    saveFile(fileNameOf(annotation.id, wanted), text);
    remark.value = `Exported ${fileNameOf(annotation.id, wanted)}`;
  } catch (error) {
    tell({ text: messageOf(error), isError: true });
  }
}

/** Asks for files. */
export const chooseFiles = (asWords = false) => document.getElementById(asWords ? 'words-file' : 'files')?.click();
