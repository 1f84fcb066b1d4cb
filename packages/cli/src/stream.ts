import { ConfigError, InputError, type Seconds } from '@diarist/core';
import {
  findAudio,
  formatLabels,
  formatWav,
  isFolder,
  LONGEST_AUDIO,
  openLiveAudio,
  recordingId,
  withSpooled,
  type LiveAudio,
} from '@diarist/io';
import {
  diarize,
  loadPipeline,
  openStream,
  type DiarizeOptions,
  type Piece,
  type TurnStream,
} from '@diarist/pipelines';
import { statSync } from 'node:fs';
import { openDestination } from './destination.js';
import { interruptible } from './interruptible.js';
import { namedFiles } from './named-files.js';
import { clearProgress, print, progressDisplay, tell } from './terminal.js';

export interface StreamFlags extends Pick<
  DiarizeOptions,
  'speakers' | 'minSpeakers' | 'maxSpeakers' | 'voices' | 'likeness' | 'channel'
> {
  readonly rate?: number;
  readonly latency?: Seconds;
  readonly format?: 'rttm' | 'jsonl';
  readonly set?: string[];
  readonly wait?: Seconds;
  readonly output?: string;
  readonly force?: boolean;
}

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

export async function runStream(path: string, flags: StreamFlags): Promise<void> {
  const { rate, latency, format, set = [], wait, output, force, channel, ...known } = flags;
  const isPiped = path === '-';
  if (isPiped && process.stdin.isTTY)
    throw new ConfigError('Standard input is a terminal. Pipe audio in, or give a file.');
  if (output === '-') throw new ConfigError('Standard output has the turns as they come. Give -o a file.');
  const id = isPiped ? 'stdin' : recordingId(path);
  const pipeline = await loadPipeline('stream', latency === undefined ? set : [...set, `latency=${latency}`]);
  const examples = known.voices && isFolder(known.voices) ? findAudio([known.voices]) : [];
  const inputs = [isPiped ? '/dev/stdin' : path, ...examples, ...namedFiles(pipeline.spec)];
  const isLive = isPiped || !statSync(path, { throwIfNoEntry: false })?.isFile();
  const request = { output, force, ids: [id], batch: false, inputs, givesNames: examples.length > 0, areResults: true };
  const destination = output === undefined ? undefined : await openDestination({ ...request, isLive });
  // The rate is known only when the audio has begun, and a mistake should not wait for that.
  const open = (sampleRate?: number) => openStream({ ...known, pipeline, sampleRate, onWarning: tell });
  const usual = await open();

  // The first Ctrl-C ends the audio, and no more than that.
  const ending = new AbortController();
  const stopListening = () => {
    for (const name of SIGNALS) process.off(name, end);
  };
  const end = () => {
    ending.abort();
    stopListening();
  };
  for (const name of SIGNALS) process.on(name, end);

  try {
    const reading = { name: isPiped ? id : path, rate, wait, channel, signal: ending.signal, onWarning: tell };
    const audio = await openLiveAudio(isPiped ? process.stdin : path, reading);
    const stream = audio.sampleRate === 16000 ? usual : await open(audio.sampleRate);
    const blocks = printing(audio, stream, id, format);
    if (!destination) {
      while (!(await blocks.next()).done);
      return;
    }
    await withSpooled(asWav(blocks, audio.sampleRate), (copy) => {
      stopListening();
      // The file itself has its channels too, which the offline pipeline can use.
      const isWhole = !isLive && !rate && !ending.signal.aborted && !process.exitCode;
      return interruptible(async (signal) => {
        const naming = known.voices === undefined ? {} : { embedding: 'x-vector' };
        const options = { ...known, ...naming, id, signal, onProgress: progressDisplay(), onWarning: tell };
        await destination.add(
          await diarize(isWhole ? path : copy, { ...options, channel: isWhole ? channel : undefined }),
        );
        clearProgress();
        await destination.finish();
      });
    });
  } finally {
    stopListening();
    if (isPiped) process.stdin.destroy();
  }
}

/** Passes the blocks on, each when the turns that it has made final are printed. Audio that goes bad ends there. */
async function* printing(audio: LiveAudio, stream: TurnStream, id: string, format: StreamFlags['format']) {
  const show = async (pieces: readonly Piece[]) => {
    if (pieces.length === 0) return;
    const lines = () => pieces.map((piece) => `${JSON.stringify(piece)}\n`).join('');
    await print(format === 'jsonl' ? lines() : await formatLabels([{ id, segments: pieces }], 'rttm'));
  };
  try {
    for await (const block of audio.blocks) {
      await show(await stream.push(block));
      yield block;
    }
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    tell(error.message);
    process.exitCode = 1;
  }
  await show(await stream.end());
}

/** As much of the audio as a recording may hold. The header claims no samples, as that of any recorder does at first. */
async function* asWav(blocks: AsyncIterable<Float32Array>, sampleRate: number) {
  yield formatWav(new Float32Array(0), sampleRate);
  let left = LONGEST_AUDIO * sampleRate;
  for await (const block of blocks) {
    const kept = block.slice(0, Math.max(0, left));
    if (left >= 0 && (left -= block.length) < 0)
      tell(`The offline result will end here, at ${LONGEST_AUDIO / 3600} hours.`);
    yield new Uint8Array(kept.buffer);
  }
}
