import { InputError, type Annotation, type LabelledSegment, type Seconds } from '@diarist/core';
import { recordingId } from '../files/recording-id.js';
import { forEachLine, oneLine, parseSegment, splitLines } from './lines.js';
import { toMilliseconds } from './milliseconds.js';

const ESCAPES = [
  ['&', '&amp;'],
  ['<', '&lt;'],
  ['>', '&gt;'],
] as const;

const firstWord = (text: string) => /\S+/.exec(text)?.[0] ?? '';
const unescape = (text: string) =>
  ESCAPES.reduceRight((label, [plain, escaped]) => label.replaceAll(escaped, plain), text);

/** WebVTT cues, labelled by their voice tags. The recording is named after the file. */
export function parseVtt(text: string, name = 'WebVTT'): Annotation[] {
  const lines = splitLines(text);
  const segments: LabelledSegment[] = [];
  forEachLine(name, [...lines.keys()], (i) => {
    const arrow = lines[i].indexOf('-->');
    if (arrow < 0) return;
    const { start, end } = parseSegment(firstWord(lines[i].slice(0, arrow)), firstWord(lines[i].slice(arrow + 3)));
    let payload = '';
    for (let next = i + 1; lines.at(next)?.trim() && !lines[next].includes('-->'); next++) payload += `${lines[next]} `;
    const voices = [...payload.matchAll(/<v(?:\.[^\s>]*)?\s([^<>]+)>/g)].map(([, voice]) => voice.trim());
    if (voices.length === 0) throw new InputError('the cue has no voice tag, such as <v Ada>, to say who speaks.');
    for (const voice of new Set(voices)) segments.push({ start, end, label: unescape(voice) });
  });
  return [{ id: recordingId(name), segments }];
}

/** WebVTT, with each label as both a cue's voice and its text. */
export function formatVtt(annotation: Annotation): string {
  const cues = toMilliseconds(annotation).map(({ start, end, label }) => {
    const voice = ESCAPES.reduce((text, [plain, escaped]) => text.replaceAll(plain, escaped), oneLine(label));
    return `\n${timestamp(start)} --> ${timestamp(end)}\n<v ${voice}>${voice}\n`;
  });
  return `WEBVTT\n${cues.join('')}`;
}

function timestamp(time: Seconds): string {
  return (
    String(Math.floor(time / 3600)).padStart(2, '0') + new Date(Math.round(time * 1000)).toISOString().slice(13, 23)
  );
}
