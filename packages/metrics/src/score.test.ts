import { totalDuration, type Annotation, type LabelledSegment } from '@diarist/core';
import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { distance, talk } from '../test/cases.js';
import { METRICS, score, type Convention, type MetricName, type ScoreOptions } from './index.js';

const der = (reference: string, hypothesis: string, options?: ScoreOptions) =>
  score(talk(reference), talk(hypothesis), options).total;
const uem = (start: number, end: number, id = 'talk') => ({ id, segments: [{ start, end }] });

test('the three parts of DER, the mapping and the error regions', () => {
  const { total, files } = score(talk('A 0-4 B 3-8'), talk('x 0-5 y 5-9'), { errors: true });
  expect(total).toMatchObject({ der: 3 / 9, miss: 1, falseAlarm: 1, confusion: 1, reference: 9, missRate: 1 / 9 });
  expect(files[0].mapping).toEqual({ x: 'A', y: 'B' });
  expect(files[0].errors).toEqual([
    { start: 3, end: 4, label: 'miss', count: 1 },
    { start: 4, end: 5, label: 'confusion', count: 1 },
    { start: 8, end: 9, label: 'falseAlarm', count: 1 },
  ]);
});

test('the mapping is optimal where a greedy one is not', () => {
  expect(der('A 0-9 B 9-13', 'x 0-5 y 5-9 x 9-13').confusion).toBe(5);
});

test('the collar, the UEM and the regions each take out their time', () => {
  const scored = (options: ScoreOptions) => der('A 0-4 B 3-8', '', options).reference;
  const options: ScoreOptions[] = [
    { collar: 0.25 },
    { uem: [uem(2, 5)] },
    { regions: 'nonoverlap' },
    { regions: 'overlap' },
  ];
  expect(options.map(scored)).toEqual([7, 4, 7, 2]);
});

describe('the conventions differ', () => {
  const conventions: Convention[] = ['diarist', 'md-eval', 'dscore', 'pyannote', 'spyder'];
  const each = (name: string, reference: string, hypothesis: string, collar = 0) =>
    conventions.map((convention) => der(reference, hypothesis, { convention, collar })[name]);

  test('in when they map', () => {
    const turns = (a: string, b: string) => `${a} 0-0.4 ${a} 1-1.4 ${a} 2-2.4 ${b} 5-6`;
    expect(each('der', turns('A', 'B'), turns('x', 'x'), 0.25)).toEqual([1, 1, 1, 0, 1]);
  });

  test('in what they score without a UEM, and a DER above 100 % is shown as it is', () => {
    expect(each('der', 'A 1-2', 'x 0-3')).toEqual([2, 0, 2, 2, 2]);
  });

  test("in whether one speaker's overlapping turns are merged", () => {
    expect(each('reference', 'B 0-1 B 0.5-2', '')).toEqual([2, 2, 2, 2.5, 2]);
  });

  test('in whether touching turns have a collar at the join', () => {
    expect(each('reference', 'B 0-1 B 1-2', '', 0.25)).toEqual([1, 1, 1, 1, 1.5]);
  });

  test('in channels, and in NOSCORE and NON-LEX records', () => {
    const reference = { ...talk('A 0-10'), marks: talk('NOSCORE 1-2 NON-LEX 5-6 LEXEME 6.2-7').segments };
    const hypotheses = [talk('x 0-5'), { ...talk('x 5-10'), channel: '2' }];
    expect(score(reference, hypotheses).total).toMatchObject({ reference: 10, miss: 0 });
    expect(score(reference, hypotheses, { convention: 'md-eval' }).total).toMatchObject({ reference: 7.3, miss: 3.8 });
  });
});

describe('recordings that an input lacks', () => {
  const references = [talk('A 0-2', 'both'), talk('A 0-3', 'missed')];
  const hypotheses = [talk('x 0-2', 'both'), talk('x 0-7', 'extra')];

  test('are counted as the convention says, and named', () => {
    const [own, nist] = [score(references, hypotheses), score(references, hypotheses, { convention: 'md-eval' })];
    expect([own.total, nist.total]).toMatchObject([
      { miss: 3, falseAlarm: 7 },
      { miss: 3, falseAlarm: 0 },
    ]);
    expect(own.notes).toEqual([
      { message: 'Not in the reference, so scored against silence', ids: ['extra'] },
      { message: 'Not in the hypothesis, so all missed', ids: ['missed'] },
    ]);
    expect(nist.notes[0]).toEqual({ message: 'Not in the reference, so not scored', ids: ['extra'] });
    expect(score(references, hypotheses, { uem: [uem(0, 9, 'both')] }).notes).toEqual([
      { message: 'Not in the UEM, so not scored', ids: ['extra', 'missed'] },
    ]);
  });

  test('with no id in common are an error that shows some of each', () => {
    expect(() => score(references, talk('x 0-1', 'other'))).toThrow(
      'The reference has both, missed; the hypothesis has other.',
    );
    expect(() => score(references, hypotheses, { uem: [uem(0, 1, 'other')] })).toThrow('the UEM has other.');
  });

  test('and a hypothesis with no turns at all is all missed', () => {
    expect(score(references, talk('', 'out')).total.der).toBe(1);
  });
});

test.each(['', 'A 1-1.2'])(
  'the reference "%s", empty after the collar, has defined scores, and its false alarms reach the total',
  (empty) => {
    const options = { collar: 0.25, metrics: Object.keys(METRICS) as MetricName[] };
    const { total, files } = score(
      [talk(empty, 'a'), talk('A 0-4.5', 'b')],
      [talk('x 5-7', 'a'), talk('x 0-4.5', 'b')],
      options,
    );
    expect([files[0].der, total.falseAlarm, total.der]).toEqual([1, 2, 0.5]);
    const silent = score(talk(empty), talk(''), options).total;
    expect([silent.der, ...Object.values(silent).filter((value) => !Number.isFinite(value))]).toEqual([0]);
  },
);

test('the speaker count is compared recording by recording', () => {
  const { total } = score(
    [talk('A 0-1 B 1-2 C 2-3', 'a'), talk('A 0-1', 'b')],
    [talk('x 0-3', 'a'), talk('x 0-1', 'b')],
    { metrics: ['count'] },
  );
  expect(total).toEqual({ countError: 1, countAccuracy: 0.5, referenceSpeakers: 4, hypothesisSpeakers: 2 });
});

test('misses and false alarms are split by groups of reference labels', () => {
  const groups = (label: string) => (label === 'cow' ? 'farm' : 'home');
  expect(score(talk('tap 0-4 fan 4-6 cow 6-8'), talk('x 0-5 y 5-6 z 9-12'), { groups }).groups).toMatchObject([
    { group: 'farm', miss: 2, falseAlarm: 0, reference: 2 },
    { group: 'home', miss: 1, falseAlarm: 1, reference: 6 },
    { group: null, miss: 0, falseAlarm: 3, reference: 0 },
  ]);
});

test('wrong options and segments are refused', () => {
  expect(() => der('', '', { convention: 'nist' as never })).toThrow(
    'It takes: diarist, md-eval, dscore, pyannote, spyder.',
  );
  expect(() => der('', '', { collar: -1 })).toThrow('collar cannot be -1');
  expect(() => der('', '', { metrics: ['wer' as never] })).toThrow('There is no metric "wer"');
  expect(() => der('A 2-1', '')).toThrow('The segment from 2 to 1 ends before it starts');
});

describe('on random annotations', () => {
  const turn = fc.record({ start: fc.nat(40), length: fc.nat(12), label: fc.constantFrom('a', 'b', 'c', 'd') });
  const side = fc
    .array(turn)
    .map((turns) =>
      turns.map(({ start, length, label }) => ({ start: start / 10, end: (start + length) / 10, label })),
    );
  const named = (segments: LabelledSegment[]): Annotation => ({ id: 'talk', segments });
  const metrics: MetricName[] = ['der', 'jer', 'purity', 'coverage', 'speech', 'overlap', 'count', 'clustering'];
  const all = (a: LabelledSegment[], b: LabelledSegment[]) =>
    Object.values(score(named(a), named(b), { metrics }).total);
  const halves = ({ start, end, label }: LabelledSegment) => [
    { start, end: (start + end) / 2, label },
    { start: (start + end) / 2, end, label },
  ];

  test.each<[string, (turns: LabelledSegment[]) => LabelledSegment[]]>([
    ['relabelling', (turns) => turns.map((one) => ({ ...one, label: String(255 - one.label.charCodeAt(0)) }))],
    ['reordering', (turns) => turns.toReversed()],
    ['splitting', (turns) => turns.flatMap(halves)],
  ])('%s turns changes nothing', (_, change) => {
    fc.assert(
      fc.property(side, side, (a, b) => distance(all(change(a), change(b)), all(a, b)) < 1e-6),
      { numRuns: 300 },
    );
  });

  test('the parts add up, over kinds of error, error regions, kinds of region and recordings', () => {
    fc.assert(
      fc.property(
        side,
        side,
        fc.constantFrom(0, 0.15),
        fc.constantFrom<Convention>('diarist', 'pyannote'),
        (a, b, collar, convention) => {
          const run = (options: ScoreOptions = {}) =>
            score(named(a), named(b), { collar, convention, mapping: 'before', errors: true, ...options });
          const { total, files } = run();
          const twice = score(
            [a, a].map((segments, i) => ({ id: `${i}`, segments })),
            [b, b].map((segments, i) => ({ id: `${i}`, segments })),
            { collar, convention, mapping: 'before' },
          );
          for (const part of ['miss', 'falseAlarm', 'confusion']) {
            const regions = files[0].errors?.filter(({ label }) => label === part) ?? [];
            expect(regions.reduce((sum, region) => sum + region.count * totalDuration([region]), 0)).toBeCloseTo(
              total[part],
              6,
            );
            expect(twice.total[part]).toBeCloseTo(2 * total[part], 6);
          }
          for (const part of ['miss', 'falseAlarm', 'reference']) {
            expect(run({ regions: 'overlap' }).total[part] + run({ regions: 'nonoverlap' }).total[part]).toBeCloseTo(
              total[part],
              6,
            );
          }
          expect(
            total.reference > 0 ? total.missRate + total.falseAlarmRate + total.confusionRate : total.der,
          ).toBeCloseTo(total.der, 6);
        },
      ),
    );
  });
});

test('500 labels a side are mapped', () => {
  const turns = (name: (i: number) => number) =>
    Array.from({ length: 5000 }, (_, i) => ({ start: i, end: i + 3, label: `s${name(i % 500)}` }));
  const { total, files } = score(
    { id: 'a', segments: turns((i) => i) },
    { id: 'a', segments: turns((i) => (7 * i) % 500) },
  );
  expect([total.der, files[0].mapping?.s7]).toEqual([0, 's1']);
});
