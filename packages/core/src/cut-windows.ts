import { windowOf, type Audio } from './audio.js';
import type { Seconds } from './units.js';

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
  // It holds the latest window and a hop more.
  const buffer = new Float32Array(length + hop);
  let [first, filled, wanted] = [0, 0, length];
  const cut = (offset: number) =>
    windowOf(audio, (first + offset) / sampleRate, buffer.slice(offset, Math.min(filled, offset + length)), length);

  for await (const block of audio.blocks()) {
    for (let at = 0; at < block.length;) {
      const part = block.subarray(at, at + wanted - filled);
      buffer.set(part, filled);
      [filled, at] = [filled + part.length, at + part.length];
      if (filled < wanted) break;
      buffer.copyWithin(0, filled - length, filled);
      [first, filled, wanted] = [first + filled - length, length, length + hop];
      yield cut(0);
    }
  }
  if (filled > 0 && filled < length) yield cut(0);
  else if (pad && filled > length) yield cut(hop);
  else if (filled - length >= step) yield cut(step * Math.floor((filled - length) / step));
}
