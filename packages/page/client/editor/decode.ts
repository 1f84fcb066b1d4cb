// Reading a recording: by the command's own code where the page has it, and otherwise by the browser's decoders.
import { InputError, type Seconds } from '@diarist/core';
import type { Opened } from '../../src/engine/protocol.js';
import { engine, type Work } from './engine.js';

/** A browser decodes a file whole and in memory, so a long one is kept at a lower rate, and a longer one is refused. */
const [SHORT, LONGEST]: Seconds[] = [1200, 3 * 3600];

/** The length that a file's header states, or undefined if the browser cannot open it. */
function lengthOf(file: File): Promise<Seconds | undefined> {
  const probe = new Audio();
  return new Promise<Seconds | undefined>((resolve) => {
    probe.onloadedmetadata = probe.onerror = () => {
      resolve(probe.error ? undefined : probe.duration);
    };
    Object.assign(probe, { preload: 'metadata', src: URL.createObjectURL(file) });
  }).finally(() => {
    URL.revokeObjectURL(probe.src);
  });
}

async function decodeInBrowser(file: File, isAudio: boolean, { wait }: Work): Promise<File> {
  const length = await wait(lengthOf(file));
  const refusal = (cause: string) => new InputError(`${file.name}: ${cause}`);
  if (length !== undefined && length > LONGEST && length < Infinity)
    throw refusal(`a browser decodes this format only up to ${LONGEST / 3600} hours. Convert it to WAV, FLAC or Opus.`);
  const context = new OfflineAudioContext(1, 1, (length ?? Infinity) < SHORT ? 48000 : 16000);
  const decoded = await context.decodeAudioData(await wait(file.arrayBuffer())).catch(() => {
    if (!isAudio) throw refusal('it is not audio, and not a label file.');
    throw refusal(
      length === undefined
        ? 'this browser has no decoder for its format, or it is damaged. Convert it to WAV or FLAC.'
        : 'it has no audio track, or is damaged, or is too long for this browser to decode. Convert it to WAV or FLAC.',
    );
  });
  const channels = Array.from({ length: decoded.numberOfChannels }, (_, c) => decoded.getChannelData(c));
  return new File([await wait(engine.toWav(channels, decoded.sampleRate))], file.name);
}

type Decoded = Exclude<Opened, { isAudio: boolean }> & { readonly playable: File };

/** Opens a file in the worker. What the browser decodes is also played as decoded, since it seeks in an MP3 by guessing. */
export async function decode(file: File, work: Work): Promise<Decoded> {
  const opened = await work.wait<Opened>(engine.open(file, work.listener()));
  if ('isAudio' in opened) return decode(await decodeInBrowser(file, opened.isAudio, work), work);
  if (opened.duration === 0) throw new InputError(`${file.name}: it holds no audio.`);
  return { playable: file, ...opened };
}
