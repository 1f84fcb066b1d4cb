import type { Progress } from '@diarist/core';
import { printable } from '@diarist/io';
import { fstatSync, writeSync } from 'node:fs';

const STDOUT = 1;
/** Work that ends sooner than this shows no progress. */
const QUIET_MILLISECONDS = 500;
/** Where standard error is a log, progress is a line this often. */
const LOG_MILLISECONDS = 5000;
const BAR_MILLISECONDS = 100;
const BAR_WIDTH = 24;
const CLEAR_LINE = '\r\x1b[K';

let barIsShown = false;

/** Writes results to standard output, and waits until they are taken. */
export async function print(text: string): Promise<void> {
  clearProgress();
  const bytes = Buffer.from(text);
  let written = 0;
  try {
    // Setting up process.stdout takes a sixth as long as scoring a corpus. Only a terminal or a full pipe needs it.
    if (!fstatSync(STDOUT).isCharacterDevice())
      while (written < bytes.length) written += writeSync(STDOUT, bytes, written);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
  }
  if (written === bytes.length) return;
  await new Promise((resolve, reject) => {
    process.stdout.once('error', reject).write(bytes.subarray(written), (error) => {
      if (!error) resolve(process.stdout.off('error', reject));
    });
  });
}

/** Writes a message to standard error. */
export function tell(message: string): void {
  clearProgress();
  process.stderr.write(`diarist: ${printable(message)}\n`);
}

/** Makes a function that shows progress on standard error: a bar on a terminal, and otherwise a line now and then. */
export function progressDisplay(): (progress: Progress) => void {
  let due = performance.now() + QUIET_MILLISECONDS;
  let first = true;
  return ({ task, fraction }) => {
    if (performance.now() < due) return;
    const { isTTY } = process.stderr;
    due = performance.now() + (isTTY ? BAR_MILLISECONDS : LOG_MILLISECONDS);
    const percent = fraction === undefined ? '' : ` ${Math.floor(100 * fraction)}%`;
    const bar = '█'.repeat(Math.round(BAR_WIDTH * (fraction ?? 0))).padEnd(BAR_WIDTH, '░');
    if (isTTY) process.stderr.write(`${CLEAR_LINE}${bar}${percent} ${task}`);
    else if (!first) tell(`${task}${percent}`);
    [barIsShown, first] = [isTTY, false];
  };
}

export function clearProgress(): void {
  if (barIsShown) process.stderr.write(CLEAR_LINE);
  barIsShown = false;
}
