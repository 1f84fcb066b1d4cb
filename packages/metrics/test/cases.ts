import { groupBy, type Annotation } from '@diarist/core';
import { readFileSync } from 'node:fs';

/** Recording, start, duration and label. */
export type Row = [string, number, number, string];

/** The cases that scripts/run-peers.py wrote. */
export function loadCases<Case>(name: string): Case[] {
  const lines = readFileSync(new URL(`fixtures/${name}`, import.meta.url), 'utf8')
    .trim()
    .split('\n');
  return lines.map((line) => JSON.parse(line) as Case);
}

export function annotations(rows: readonly Row[]): Annotation[] {
  return [...groupBy(rows, ([id]) => id)].map(([id, own]) => ({
    id,
    segments: own.map(([, start, duration, label]) => ({ start, end: start + duration, label })),
  }));
}

/** A recording from text such as `A 0-1 B 2-3.5`. */
export function talk(text: string, id = 'talk'): Annotation {
  const turns = [...text.matchAll(/(\S+) ([\d.]+)-([\d.]+)/g)];
  return { id, segments: turns.map(([, label, start, end]) => ({ start: Number(start), end: Number(end), label })) };
}

/** The greatest difference. */
export function distance(ours: readonly number[], theirs: readonly number[]): number {
  return Math.max(...theirs.map((value, i) => Math.abs(value - ours[i])));
}
