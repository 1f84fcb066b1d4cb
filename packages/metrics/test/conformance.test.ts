// Holds each convention against the answers of the real scorer. docs/conventions.md explains the exceptions.
import { describe, expect, test } from '@jest/globals';
import { score, type Convention, type ScoreOptions, type Values } from '../src/index.js';
import { annotations, distance, loadCases, type Row } from './cases.js';

interface Answer extends Record<'der' | 'jer' | 'speech' | 'overlap' | 'purity' | 'coverage', number> {
  readonly parts: number[];
  readonly clustering: number[];
}

interface Case {
  readonly reference: Row[];
  readonly hypothesis: Row[];
  readonly uem: [string, number, number][] | null;
  readonly collar: number;
  readonly skipOverlap: boolean;
  readonly answers: Record<Convention, Answer | null> & {
    spyder: Record<'single' | 'overlap', number[] | null> | null;
  };
}

const cases = loadCases<Case>('speakers.jsonl');
const parts = ({ reference, miss, falseAlarm, confusion }: Values) => [reference, miss, falseAlarm, confusion];

function run({ reference, hypothesis, uem, collar, skipOverlap }: Case, options: ScoreOptions): Values {
  const regions = uem?.map(([id, start, end]) => ({ id, segments: [{ start, end }] }));
  return score(annotations(reference), annotations(hypothesis), {
    uem: regions,
    collar,
    regions: skipOverlap ? 'nonoverlap' : 'all',
    ...options,
  }).total;
}

/** The numbers of the cases in which we are further from a peer than allowed. Over 650 must be answered. */
function disagreements(
  convention: Convention,
  options: ScoreOptions,
  agrees: (ours: Values, theirs: Answer, own: Case) => boolean,
) {
  expect(cases.filter(({ answers }) => answers[convention]).length).toBeGreaterThan(650);
  return cases.flatMap((own, i) => {
    const answer = own.answers[convention];
    return !answer || agrees(run(own, { convention, ...options }), answer, own) ? [] : [i];
  });
}

test('the cases hold touching, nested, empty and zero-length turns', () => {
  const count = (has: (rows: Row[], own: Case) => boolean) => cases.filter((own) => has(own.reference, own)).length;
  const pairs = (is: (a: Row, b: Row) => boolean) =>
    count((rows) => rows.some((a) => rows.some((b) => a !== b && a[0] === b[0] && a[3] === b[3] && is(a, b))));
  const empty = count(
    (rows, { hypothesis }) => new Set(rows.map(([id]) => id)).size !== new Set(hypothesis.map(([id]) => id)).size,
  );
  const counts = [
    pairs((a, b) => a[1] + a[2] === b[1]),
    pairs((a, b) => a[1] < b[1] && b[1] + b[2] < a[1] + a[2]),
    empty,
    count((rows) => rows.some((row) => row[2] === 0)),
  ];
  expect(Math.min(...counts)).toBeGreaterThan(100);
});

test('md-eval: the parts of DER, to the two decimals that it prints', () => {
  expect(disagreements('md-eval', {}, (ours, theirs) => distance(parts(ours), theirs.parts) < 0.0051)).toEqual([]);
});

describe('spyder', () => {
  test('the parts of DER', () => {
    expect(disagreements('spyder', {}, (ours, theirs) => distance(parts(ours), theirs.parts) < 1e-5)).toEqual([]);
  });

  test.each(['single', 'overlap'] as const)('in %s regions', (regions) => {
    expect(
      disagreements(
        'spyder',
        { regions },
        (ours, _, { answers }) => distance(parts(ours), answers.spyder?.[regions] ?? []) < 1e-5,
      ),
    ).toEqual([]);
  });
});

/** Whether some recording has two label mappings that share equally much time. */
function hasTie(own: Case, options: ScoreOptions): boolean {
  const mappings = (order: (rows: Row[]) => Row[]) => {
    const uem = own.uem?.map(([id, start, end]) => ({ id, segments: [{ start, end }] }));
    const { files } = score(annotations(order(own.reference)), annotations(order(own.hypothesis)), { ...options, uem });
    return JSON.stringify(files.map(({ mapping = {} }) => Object.entries(mapping).sort()));
  };
  const orders = [1, -1].map((sign) => (rows: Row[]) => rows.toSorted((a, b) => sign * a[3].localeCompare(b[3])));
  return new Set([(rows: Row[]) => rows, ...orders].map(mappings)).size > 1;
}

describe('pyannote', () => {
  test('the parts of DER', () => {
    expect(disagreements('pyannote', {}, (ours, theirs) => distance(parts(ours), theirs.parts) < 1e-5)).toEqual([]);
  });

  test('speech and overlap detection error, purity and coverage', () => {
    const agrees = (ours: Values, theirs: Answer) =>
      distance(
        [ours.speechError, ours.overlapError, ours.purity, ours.coverage],
        [theirs.speech, theirs.overlap, theirs.purity, theirs.coverage],
      ) < 1e-5;
    expect(disagreements('pyannote', { metrics: ['speech', 'overlap', 'purity', 'coverage'] }, agrees)).toEqual([]);
  });

  test('JER, but for tied mappings, and for silence against silence, which it calls 100 %', () => {
    const agrees = (ours: Values, theirs: Answer) =>
      Math.abs(ours.jer - theirs.jer) < 1e-5 || ours.reference + ours.falseAlarm === 0;
    const others = disagreements('pyannote', { metrics: ['der', 'jer'] }, agrees).map((i) => cases[i]);
    expect(others.length).toBeLessThan(10);
    for (const own of others) {
      expect(
        hasTie(own, { convention: 'pyannote', collar: own.collar, regions: own.skipOverlap ? 'nonoverlap' : 'all' }),
      ).toBe(true);
    }
  });
});

describe('dscore', () => {
  test('DER, from sums rounded to two decimals', () => {
    const agrees = (ours: Values, theirs: Answer) =>
      Math.abs(ours.der - theirs.der) < (0.0151 + 0.005 * ours.der) / ours.reference;
    expect(disagreements('dscore', {}, agrees)).toEqual([]);
  });

  test('JER and the clustering measures', () => {
    const agrees = (ours: Values, theirs: Answer) =>
      distance(Object.values(ours), [theirs.jer, ...theirs.clustering]) < 1e-5;
    expect(disagreements('dscore', { metrics: ['jer', 'clustering'] }, agrees)).toEqual([]);
  });
});

describe('sed_eval', () => {
  type Kind = 'segment' | 'event';
  type SoundCase = Pick<Case, 'reference' | 'hypothesis'> &
    ScoreOptions & { answers: { sed_eval: Record<Kind, number[]> } };
  const results = loadCases<SoundCase>('sounds.jsonl').map(({ reference, hypothesis, answers, ...options }) => ({
    ours: score(annotations(reference), annotations(hypothesis), { ...options, metrics: ['segment', 'event'] }).total,
    theirs: answers.sed_eval,
  }));

  test.each<Kind>(['segment', 'event'])('%s-based F1, macro F1, precision and recall', (kind) => {
    expect(results.length).toBeGreaterThan(500);
    for (const { ours, theirs } of results) {
      expect(
        distance(
          ['F1', 'MacroF1', 'Precision', 'Recall'].map((name) => ours[kind + name]),
          theirs[kind].slice(0, 4),
        ),
      ).toBeLessThan(1e-5);
    }
  });

  test('the error rates, but for one case in which its greedy search misses a substitution', () => {
    const gaps = (kind: Kind) =>
      results
        .map(({ ours, theirs }) => Math.round((theirs[kind][4] - ours[`${kind}ErrorRate`]) * ours[`${kind}References`]))
        .filter(Boolean);
    expect([gaps('segment'), gaps('event')]).toEqual([[], [1]]);
  });
});
