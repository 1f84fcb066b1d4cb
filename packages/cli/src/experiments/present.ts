import { ConfigError } from '@diarist/core';
import { formatReport, hasFailures, type Finished, type WorkOptions } from '@diarist/experiments';
import { writeWhole } from '@diarist/io';
import { dirname } from 'node:path';
import { print, tell } from '../terminal.js';
import type { OutputFlags } from './flags.js';

/** A forgotten argument must not make an input the report. */
export function checkPage({ html }: OutputFlags): void {
  if (html !== undefined && !/\.html?$/i.test(html))
    throw new ConfigError(`--html takes a file that ends in .html, not ${html}.`);
}

/** Prints the results, and writes the report if one is asked for. */
export async function present(
  finished: Finished,
  text: string,
  { html, htmlAudio }: OutputFlags,
  options: WorkOptions,
) {
  if (hasFailures(finished.results)) {
    tell('Some recordings failed. The results name them.');
    process.exitCode = 1;
  }
  if (html !== undefined) {
    writeWhole(html, await formatReport(finished, { ...options, audio: htmlAudio, folder: dirname(html) }));
    tell(`The report is ${html}.${htmlAudio === 0 ? '' : ' It holds the audio; --html-audio 0 leaves that out.'}`);
  }
  await print(text);
}
