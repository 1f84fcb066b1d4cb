import type { Seconds } from '@diarist/core';
import { sniff, threadCount } from '@diarist/io';
import { readFileSync, statSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { openStore, resolveCache } from '../cache/store.js';
import type { WorkOptions } from '../runs/conduct.js';
import { inThreads } from '../runs/in-threads.js';
import { sketch, type Sketch, type SketchTask } from './sketch.js';

/** How to make a page. */
export interface PageOptions extends Pick<WorkOptions, 'signal' | 'threads' | 'cache' | 'onProgress'> {
  /** The most audio that the page holds, in mebibytes. By default 32. */
  readonly audio?: number;
  /** The folder that the page will be in. Audio that it does not hold is then played from its file. */
  readonly folder?: string;
}

/** A recording's file. */
export interface MediaSource extends Pick<SketchTask, 'sha256' | 'channel'> {
  readonly path?: string;
  readonly duration: Seconds;
}

/** What a page shows and plays of a recording. */
export interface Media extends Partial<Pick<Sketch, 'duration' | 'peaks'>> {
  readonly bytes?: Uint8Array;
  readonly type?: string;
  readonly link?: string;
}

const TYPES: Partial<Record<string, string>> = { mpeg: 'audio/mpeg', ogg: 'audio/ogg', flac: 'audio/flac' };
const MOST_PEAKS = 3e6;
/** Less audio than this is drawn without starting threads. */
const LITTLE: Seconds = 600;

/** Each recording's waveform and audio. The first ones get into the page, as they are if that is smaller than a copy. */
export async function prepareMedia(sources: readonly MediaSource[], options: PageOptions): Promise<Media[]> {
  const { audio = 32, folder, signal } = options;
  const threads = threadCount(options);
  const total = sources.reduce((sum, { duration }) => sum + duration, 0);
  let room = audio * 2 ** 20;
  const rate = 16000 * total <= room ? 16000 : 8000;
  const peaksPerSecond = Math.min(100, MOST_PEAKS / total);

  const media = sources.map((): Media => ({}));
  const tasks = sources.flatMap(({ path, duration, sha256, channel }, i) => {
    const stats = path === undefined ? undefined : statSync(path, { throwIfNoEntry: false });
    if (path === undefined || !stats?.isFile()) return [];
    const type = channel || stats.size > rate * duration ? undefined : TYPES[sniff(path).container ?? ''];
    const size = type ? stats.size : rate * duration;
    const fits = size > 0 && size <= room;
    if (fits) room -= size;
    if (fits && type) media[i] = { type, bytes: readFileSync(path) };
    else if (!fits && folder !== undefined)
      media[i] = { link: relative(folder, path).split(sep).map(encodeURIComponent).join('/') };
    return [{ i, task: { path, sha256, channel, peaksPerSecond, rate: fits && !type ? rate : undefined } }];
  });

  let done = 0;
  const fill = async (i: number, drawing: Promise<unknown>) => {
    // Without its waveform, a recording's tracks are still shown.
    const { wav, ...drawn } = (await drawing.catch(() => ({}))) as Partial<Sketch>;
    media[i] = { ...media[i], ...drawn, ...(wav && { type: 'audio/wav', bytes: wav }) };
    options.onProgress?.({ task: 'drawing', fraction: ++done / tasks.length });
  };
  const cache = resolveCache(options.cache);
  const lanes = Math.min(threads, tasks.length);
  if (lanes > 1 && total > LITTLE)
    await inThreads(tasks, { lanes, signal }, ({ i, task }, run) => fill(i, run({ sketch: task, cache })));
  else for (const { i, task } of tasks) if (!signal?.aborted) await fill(i, sketch(task, openStore(cache)));
  signal?.throwIfAborted();
  return media;
}
