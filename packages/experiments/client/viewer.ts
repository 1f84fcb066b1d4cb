import type { View } from '../src/report/view.js';
import { painter, type Span } from './draw.js';
import { describeMoment, errorStarts } from './times.js';

export const element = (id: string) => document.getElementById(id) as HTMLElement;

/** The least that can be on screen, and the most when an error is stepped to, in seconds. */
const [CLOSEST, AROUND_ERROR] = [0.5, 30];

const sound = element('viewer').appendChild(new Audio());

function sourceOf({ type, link }: View, index: number): string | undefined {
  if (!type) return link;
  const text = atob(element(`audio-${index}`).textContent);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return URL.createObjectURL(new Blob([bytes], { type }));
}

/** Shows one of the page's recordings, and gives what can be done with it. */
export function openViewer(index: number) {
  const view = JSON.parse(element(`view-${index}`).textContent) as View;
  const duration = Math.max(view.duration, CLOSEST);
  const [paint, errors] = [painter(element('tracks') as HTMLCanvasElement, view), errorStarts(view)];
  const scroll = element('scroll') as HTMLInputElement;
  const span: Span = { start: 0, length: duration };
  let cursor = 0;

  sound.pause();
  URL.revokeObjectURL(sound.src);
  sound.removeAttribute('src');
  element('title').textContent = view.id;
  for (const part of document.querySelectorAll<HTMLElement>('.errors'))
    part.hidden = !view.tracks.some((track) => track.errors);

  const say = (text: string) => (element('status').textContent = text);
  const show = (start = span.start, length = span.length) => {
    span.length = Math.min(duration, Math.max(CLOSEST, length));
    span.start = Math.max(0, Math.min(duration - span.length, start));
    Object.assign(scroll, { max: duration - span.length, value: span.start, disabled: span.length === duration });
    paint(span, cursor);
  };
  const follow = () => {
    show(cursor < span.start || cursor > span.start + span.length ? cursor - span.length / 10 : span.start);
  };
  const seek = (time: number) => {
    cursor = Math.max(0, Math.min(duration, time));
    if (!sound.paused) sound.currentTime = cursor;
    say(describeMoment(view, cursor));
    follow();
  };
  const tick = () => {
    if (sound.paused) return;
    const wasOnScreen = cursor >= span.start && cursor <= span.start + span.length;
    cursor = sound.currentTime;
    if (wasOnScreen) follow();
    else show();
    requestAnimationFrame(tick);
  };
  sound.onplay = sound.onpause = () => {
    element('play').textContent = sound.paused ? 'Play' : 'Pause';
    tick();
  };
  const play = () => {
    // The audio is unpacked only when it is first wanted.
    const source = sound.src || sourceOf(view, index);
    if (source === undefined) return void say('This page has no audio for this recording.');
    if (!sound.src) sound.src = source;
    sound.currentTime = cursor < duration - 0.05 ? cursor : 0;
    sound.play().catch((error: unknown) => {
      if ((error as Error).name === 'AbortError') return;
      sound.pause();
      say(
        view.link
          ? `The audio is not in this page, and ${decodeURIComponent(view.link)} cannot be played.`
          : 'This browser cannot play the audio.',
      );
    });
  };

  seek(0);
  return {
    span,
    show,
    seek,
    play,
    toggle: () => { if (sound.paused) play(); else sound.pause(); }, // prettier-ignore
    step: (share: number) => { seek(cursor + share * span.length); }, // prettier-ignore
    zoom(factor: number, around = Math.max(span.start, Math.min(span.start + span.length, cursor))) {
      const length = Math.max(CLOSEST, span.length * factor);
      show(around - ((around - span.start) * length) / span.length, length);
    },
    toError(forward: boolean) {
      const next = forward
        ? errors.find((start) => start > cursor + 0.01)
        : errors.findLast((start) => start < cursor - 0.01);
      if (next === undefined) return void say(`There is no ${forward ? 'later' : 'earlier'} error.`);
      const length = Math.min(span.length, AROUND_ERROR);
      show(next - length / 3, length);
      seek(next);
    },
  };
}
