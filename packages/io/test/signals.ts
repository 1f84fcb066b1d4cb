import { afterAll } from '@jest/globals';
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const { sin, PI, log10, round } = Math;

/** The two channels that scripts/make-fixtures.sh encodes. */
export const chirps = [
  (t: number) => 0.5 * sin(2 * PI * (200 + 300 * t) * t),
  (t: number) => 0.25 * sin(2 * PI * (1500 - 200 * t) * t),
];

export function render(signal: (time: number) => number, rate: number, seconds = 1): Float32Array {
  return new Float32Array(round(rate * seconds)).map((_, i) => signal(i / rate));
}

/** Decibels of signal over error, away from the ends, where a filter rings. */
export function fidelity(actual: Float32Array, expected: Float32Array): number {
  let [signal, error] = [0, 0];
  for (let i = 200; i < expected.length - 200; i++) {
    signal += expected[i] ** 2;
    error += (expected[i] - actual[i]) ** 2;
  }
  return 10 * log10(signal / error);
}

export const hasFfmpeg = spawnSync('ffmpeg', ['-version']).status === 0;

/** A folder that is removed after the tests, and a function that writes files into it. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'diarist-test-'));
  afterAll(() => {
    rmSync(folder, { recursive: true });
  });
  const save = (name: string, contents: string | Uint8Array) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
    return join(folder, name);
  };
  return { folder, save };
}
