// WAV files as blobs, which a browser keeps on the disk if they are large.
import type { Hertz } from '@diarist/core';
import { formatWav } from '@diarist/io';

/** The frames that are interleaved at once. */
const FRAMES = 2 ** 18;

/** Floats, end to end and interleaved, as a WAV. They are not read. */
export function wavBlob(parts: readonly Blob[], sampleRate: Hertz, channels = 1): Blob {
  const [samples, header] = [new Blob([...parts]), new Uint8Array(formatWav(new Float32Array(), sampleRate))];
  const view = new DataView(header.buffer);
  view.setUint16(22, channels, true);
  view.setUint32(28, 4 * channels * sampleRate, true);
  view.setUint16(32, 4 * channels, true);
  // The sizes of the file and of its samples, or the placeholder for one that is too great.
  for (const at of [4, header.length - 4])
    view.setUint32(at, Math.min(2 ** 32 - 1, view.getUint32(at, true) + samples.size), true);
  return new Blob([header, samples]);
}

/** Some channels as a WAV. They are not mixed, since they may carry different people, or cancel. */
export function channelsAsWav(channels: readonly Float32Array[], sampleRate: Hertz): Blob {
  const parts: Blob[] = [];
  for (let first = 0; first < channels[0].length; first += FRAMES) {
    const count = Math.min(FRAMES, channels[0].length - first);
    const frames = new Float32Array(count * channels.length);
    for (const [c, samples] of channels.entries())
      for (let i = 0; i < count; i++) frames[i * channels.length + c] = samples[first + i];
    parts.push(new Blob([frames]));
  }
  return wavBlob(parts, sampleRate, channels.length);
}
