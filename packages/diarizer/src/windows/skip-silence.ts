import type { Audio, Seconds } from '@diarist/core';

/** Audio from its first sample that is not zero, and when that is. So silence in front changes nothing but the clock. */
export async function skipSilence(audio: Audio): Promise<{ audio: Audio; start: Seconds }> {
  let skipped = 0;
  for await (const block of audio.blocks()) {
    const first = block.findIndex(Boolean);
    skipped += first < 0 ? block.length : first;
    if (first >= 0) break;
  }
  const start = skipped / audio.sampleRate;
  const rest: Audio = {
    id: audio.id,
    sampleRate: audio.sampleRate,
    get duration() {
      return audio.duration && Math.round(audio.duration * audio.sampleRate - skipped) / audio.sampleRate;
    },
    blocks: (range) => audio.blocks({ start: start + (range?.start ?? 0), end: start + (range?.end ?? Infinity) }),
  };
  return { audio: skipped > 0 ? rest : audio, start };
}
