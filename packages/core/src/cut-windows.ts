import { windowOf, type Audio } from './audio.js';
import type { Seconds } from './units.js';

/** Windows in one buffer, after its first. */
const HOPS = 8;

/**
 * Cuts audio into windows as it is read. They start `hop` apart, each on a multiple of `step`, and the last is moved back
 * to end with the audio, or with `pad` stays in its place and is padded.
 * Audio shorter than a window is padded; empty audio has none.
 */
export async function* cutWindows(
  audio: Audio,
  sizes: Record<'window' | 'hop' | 'step', Seconds>,
  pad = false,
): AsyncGenerator<Audio> {
  const { sampleRate } = audio;
  const [length, step] = [sizes.window, sizes.step].map((time) => Math.round(time * sampleRate));
  const hop = step * Math.max(1, Math.min(Math.round(sizes.hop / sizes.step), Math.floor(length / step)));
  // Windows are views of a buffer, and a full one gives way to another that starts with the latest window.
  let buffer = new Float32Array(length);
  let [first, filled, wanted] = [0, 0, length];
  const cut = (offset: number) =>
    windowOf(audio, (first + offset) / sampleRate, buffer.subarray(offset, Math.min(filled, offset + length)), length);

  for await (const block of audio.blocks()) {
    for (let at = 0; at < block.length;) {
      if (filled === buffer.length) {
        const latest = buffer.subarray(-length);
        (buffer = new Float32Array(length + HOPS * hop)).set(latest);
        [first, filled, wanted] = [first + filled - length, length, length + hop];
      }
      const part = block.subarray(at, at + wanted - filled);
      buffer.set(part, filled);
      [filled, at] = [filled + part.length, at + part.length];
      if (filled < wanted) break;
      wanted += hop;
      yield cut(filled - length);
    }
  }
  const rest = filled - (wanted - hop);
  if (filled === 0) return;
  if (filled < length) yield cut(0);
  else if (pad && rest > 0) yield cut(wanted - length);
  else if (rest >= step) yield cut(filled - length - (rest % step));
}
