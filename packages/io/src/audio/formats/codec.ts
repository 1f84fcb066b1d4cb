import { InputError } from '@diarist/core';
import { readChunks } from '../file-bytes.js';
import { Mixer } from '../mixer.js';
import { sliceBlocks, type Source } from '../source.js';

export interface Decoded {
  readonly channelData: readonly Float32Array[];
  readonly sampleRate: number;
  readonly errors?: readonly unknown[];
}

/** A streaming decoder of the `@audio/decode-*` family. */
export interface Decoder {
  decode(bytes: Uint8Array): Decoded;
  flush(): Decoded;
  free(): void;
}

interface CodecStream extends Omit<Source, 'read'> {
  readonly path: string;
  readonly load: () => Promise<Decoder>;
  /** The bytes to decode, after a preamble. By default the whole file. */
  readonly start?: number;
  readonly end?: number;
  readonly preamble?: Uint8Array;
  /** Whether falling short of `length` shows damage. */
  readonly exact?: boolean;
}

/** Small, since a few bytes can hold minutes of silence. */
const CHUNK = 1 << 14;

/** A source that a streaming decoder reads from its start, whichever part is asked for. */
export function codecSource(stream: CodecStream): Source {
  return { ...stream, read: (from, { channel }) => sliceBlocks(decode(stream, channel), from) };
}

async function* decode(stream: CodecStream, channel: number | undefined) {
  const { path, start, end, sampleRate, length = 0 } = stream;
  const mixer = new Mixer(stream.channels, channel);
  const decoder = await stream.load();
  let position = 0;
  const seconds = (samples: number) => `${(samples / sampleRate).toFixed(2)} s`;
  const mix = (decoded: Decoded) => {
    const samples = decoded.channelData.at(0)?.length ?? 0;
    if (decoded.errors?.length) throw new InputError(`it is damaged after ${seconds(position)}.`);
    if (samples > 0 && decoded.sampleRate !== sampleRate)
      throw new InputError(`its sample rate changes after ${seconds(position)}.`);
    position += samples;
    return mixer.fromPlanes(decoded.channelData);
  };
  try {
    if (stream.preamble) yield* mix(decoder.decode(stream.preamble));
    // Decoders keep parts of what they are given, so each chunk is a copy.
    for (const chunk of readChunks(path, new Uint8Array(CHUNK), start, end)) yield* mix(decoder.decode(chunk.slice()));
    yield* mix(decoder.flush());
  } finally {
    decoder.free();
    mixer.release();
  }
  if (stream.exact && position < length) {
    throw new InputError(
      `it is truncated or damaged: the header claims ${seconds(length)}, and ${seconds(position)} can be read.`,
    );
  }
}
