import { InputError } from '@diarist/core';
import { spawn } from 'node:child_process';
import { resolve } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { Mixer } from '../mixer.js';
import { sliceBlocks, type Source } from '../source.js';
import { readWavHeader } from './wav-header.js';

const FLOATS = { size: 4, floating: true };

/** Gaps, and a track that starts late, become silence, so that times stay those of the video. */
const ALIGNED = ['-af', 'aresample=async=1:first_pts=0'];
/** Starting ffmpeg takes as long as decoding a minute. So of a file under `SMALL` bytes, the probe takes up to `MOST_HELD` bytes of samples. */
const [SMALL, MOST_HELD] = [2 ** 21, 2 ** 25];

/** The first audio track of anything that an installed ffmpeg reads. */
export async function openWithFfmpeg(path: string, size: number): Promise<Source> {
  const limit = size < SMALL ? ['-fs', `${MOST_HELD}`] : ['-t', '0.01'];
  const probe = await buffer(runFfmpeg(path, [...ALIGNED, ...limit, '-f', 'wav']));
  const { sampleRate, channels, start } = readWavHeader((at, length) => probe.subarray(at, at + length), probe.length);
  const held = size < SMALL && probe.length < MOST_HELD && [probe.subarray(start)];
  const output = [...ALIGNED, '-ar', `${sampleRate}`, '-ac', `${channels}`, '-f', 'f32le'];
  return {
    sampleRate,
    channels,
    read: (from, { channel }) =>
      sliceBlocks(mixDown(held || runFfmpeg(path, output), new Mixer(channels, channel)), from),
  };
}

async function* mixDown(chunks: AsyncIterable<Buffer> | Iterable<Buffer>, mixer: Mixer) {
  const room = mixer.pcmBuffer(FLOATS);
  let filled = 0;
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length;) {
      const copied = chunk.copy(room, filled, at);
      at += copied;
      filled = (filled + copied) % room.length;
      if (filled === 0) yield mixer.fromPcm(room.length, FLOATS);
    }
  }
  yield mixer.fromPcm(filled, FLOATS);
  mixer.release();
}

async function* runFfmpeg(path: string, output: readonly string[]): AsyncGenerator<Buffer> {
  // Only local files are allowed, or a playlist could make ffmpeg contact the network.
  const input = ['-protocol_whitelist', 'file', '-i', `file:${resolve(path)}`, '-map', '0:a:0', '-c:a', 'pcm_f32le'];
  const child = spawn('ffmpeg', ['-nostdin', '-v', 'error', '-xerror', ...input, ...output, '-'], {
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const complaint = text(child.stderr);
  const exit = new Promise<number | 'absent' | null>((done) =>
    child
      .on('error', () => {
        done('absent');
      })
      .on('close', done),
  );
  try {
    yield* child.stdout;
    const [status, log] = [await exit, await complaint];
    if (status === 'absent') {
      throw new InputError(
        'it is not WAV, FLAC, MP3, Vorbis or Opus. If it is M4A, video or another format, install ffmpeg, which is not on the PATH.',
      );
    }
    if (log.includes('matches no streams')) throw new InputError('it has no audio track.');
    if (status === 0 && !/partial file|ended prematurely/.test(log)) return;
    const reason = log
      .split('\n')[0]
      .replace(/^\[.*?\] /, '')
      .replace(`${input[3]}: `, '');
    throw new InputError(`it is not audio, or is truncated or damaged. ffmpeg says: ${reason}`);
  } finally {
    child.kill('SIGKILL');
  }
}
