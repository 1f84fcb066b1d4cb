import { cropAudio, type Audio, type Seconds } from '@diarist/core';

/** Audio from its first sample that is not zero, and when that is. So silence in front changes nothing but the clock. */
export async function skipSilence(audio: Audio): Promise<{ audio: Audio; start: Seconds }> {
  let skipped = 0;
  for await (const block of audio.blocks()) {
    const first = block.findIndex(Boolean);
    skipped += first < 0 ? block.length : first;
    if (first >= 0) break;
  }
  const start = skipped / audio.sampleRate;
  return { audio: skipped > 0 ? cropAudio(audio, { start, end: Infinity }) : audio, start };
}
