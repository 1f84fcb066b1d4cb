import { InputError } from '@diarist/core';
import { spawn } from 'node:child_process';
import { resolve } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { Mixer } from '../mixer.js';
import { sliceBlocks, type Source } from '../source.js';
import { readWavHeader } from './wav-header.js';

const FLOATS = { size: 4, floating: true };

/** The first audio track of anything that an installed ffmpeg reads. */
export async function openWithFfmpeg(path: string): Promise<Source> {
  const probe = await buffer(runFfmpeg(path, ['-t', '0.01', '-f', 'wav']));
  const { sampleRate, channels } = readWavHeader((at, length) => probe.subarray(at, at + length), probe.length);

  async function* decode(channel: number | undefined) {
    const mixer = new Mixer(channels, channel);
    const room = mixer.pcmBuffer(FLOATS);
    let filled = 0;
    // Gaps, and a track that starts late, become silence, so that times stay those of the video.
    const output = [
      '-af',
      'aresample=async=1:first_pts=0',
      '-ar',
      `${sampleRate}`,
      '-ac',
      `${channels}`,
      '-f',
      'f32le',
    ];
    for await (const chunk of runFfmpeg(path, output)) {
      for (let at = 0; at < chunk.length;) {
        const copied = chunk.copy(room, filled, at);
        at += copied;
        filled = (filled + copied) % room.length;
        if (filled === 0) yield mixer.fromPcm(room.length, FLOATS);
      }
    }
    yield mixer.fromPcm(filled, FLOATS);
  }
  return { sampleRate, channels, read: (from, { channel }) => sliceBlocks(decode(channel), from) };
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
