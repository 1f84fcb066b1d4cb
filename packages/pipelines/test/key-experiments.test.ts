import { audioFromSamples, createContext, zeros, type Annotation } from '@diarist/core';
import { formatLabels } from '@diarist/io';
import { expect, test } from '@jest/globals';
import { dirname, join } from 'node:path';
import { scratchFolder } from '../../io/test/signals.js';
import { wav } from '../../io/test/wav.js';
import * as p from '../src/index.js';
import { errorsOf, RATE, reference, run, samplePath, samples, speakersIn } from './sample.js';

const { folder, save } = scratchFolder();
const path = samplePath.replace('.opus', '.rttm');

test('a caller can have every partition, and the oracle picks the best of them', async () => {
  const partitions: Annotation[] = [];
  const select: NonNullable<Parameters<typeof p.binaryKey2011>[0]>['select'] = ({ evidence, candidates }) => {
    partitions.push(
      ...candidates.map(({ partition }) => ({ id: evidence.id, segments: p.partitionTurns(evidence, partition) })),
    );
    return candidates[0];
  };
  await run(samples, { pipeline: p.binaryKey2011({ select }) });
  const counts = partitions.map(speakersIn);
  expect([counts[0] > 3, counts.at(-1), counts.every((count, i) => i === 0 || count < counts[i - 1])]).toEqual([
    true,
    1,
    true,
  ]);
  const best = await run(samples, { pipeline: p.binaryKey2011({ select: p.oracle({ path }), fill: 0 }) });
  expect(errorsOf(best).der).toBeCloseTo(Math.min(...partitions.map((partition) => errorsOf(partition).der)), 2);
});

test("with the reference's speech there is no false alarm, and a recording that it lacks is named", async () => {
  const pipeline = p.binaryKey({ speech: p.referenceSpeech({ path }), fill: 0 });
  expect(errorsOf(await run(samples, { pipeline })).falseAlarm).toBe(0);
  await expect(p.diarize(audioFromSamples(samples, RATE, 'other'), { pipeline })).rejects.toThrow(
    'has nothing for the recording "other"',
  );
});

test.each<[string, { unit: 'ms'; label: string } | undefined, () => string | Promise<string>]>([
  [
    'talk.TextGrid',
    undefined,
    () => formatLabels([{ id: 'talk', segments: [{ start: 1, end: 2.5, label: 'a' }] }], 'textgrid'),
  ],
  ['all.tsv', undefined, () => 'filename\tonset\toffset\tevent_label\nb.wav\t0\t9\ta\ntalk.wav\t1\t2.5\ta\n'],
  ['talk.csv', { unit: 'ms', label: 'Sprecher' }, () => 'start;end;Sprecher\n1000;2500;a\n'],
])('the reference may be %s, as a file or in a folder', async (name, read, text) => {
  const file = save(`${name}-labels/${name}`, await text());
  const audio = audioFromSamples(new Float32Array(0), RATE, 'talk');
  for (const path of [file, dirname(file)])
    expect(await p.referenceSpeech({ path, read })(audio, createContext())).toEqual([{ start: 1, end: 2.5 }]);
});

test('an EM-trained GMM can stand in for the KBM', async () => {
  expect(
    speakersIn(await run(samples, { pipeline: p.binaryKey2011({ kbm: p.emGmm({ size: 64 }) }), speakers: 3 })),
  ).toBe(3);
});

test.each([
  [1, 0.5],
  [3, 0.004],
  [300, 0.16],
])('keys work over any frames: %i wide, every %d s', async (width, step) => {
  const features = () => {
    const frames = zeros(Math.floor(samples.length / RATE / step), width);
    for (let i = 0; i < frames.data.length; i++) {
      const time = (Math.floor(i / width) + 0.5) * step;
      const voice = reference.segments.findLast(({ start }) => start <= time + step / 2)?.label.charCodeAt(0) ?? 0;
      frames.data[i] = 5 * Math.sin(voice * (1 + (i % width))) + 0.1 * Math.sin(1.7 * i * i);
    }
    return { ...frames, start: step / 2, step };
  };
  for (const preset of [p.binaryKey2011, p.gmmBic, ...(width > 1 ? [p.binaryKey, p.binaryKey2018] : [])])
    expect(errorsOf(await run(samples, { pipeline: preset({ features, quiet: 0 }), speakers: 3 })).der).toBeLessThan(
      0.2,
    );
});

test.each([p.binaryKey, p.binaryKey2011])(
  'with a saved KBM, a voice has like keys in two recordings',
  async (preset) => {
    const halves = [[0, 24], [24, 54]].map(([start, end], i) => ({ start, file: save(`halves/${i}.wav`, wav([samples.subarray(start * RATE, end * RATE)], {})) })); // prettier-ignore
    const saved = join(folder, 'shared.kbm');
    p.writeKbm(saved, await p.buildKbm([join(folder, 'halves')], { pipeline: preset() }));
    const [left, right] = await Promise.all(
      halves.map(async ({ start, file }) => {
        const { segments, labels = {} } = await p.diarize(file, {
          pipeline: preset({ kbm: p.savedKbm({ path: saved }) }),
          speakers: 3,
        });
        const voices = Object.values(labels).map(({ embedding = [] }, i) => {
          const longest = segments
            .filter(({ label }) => label === `speaker${i + 1}`)
            .sort((a, b) => b.end - b.start - (a.end - a.start))[0];
          return {
            embedding,
            voice:
              reference.segments.findLast((turn) => turn.start < start + (longest.start + longest.end) / 2)?.label ??
              '',
          };
        });
        voices.sort((a, b) => a.voice.localeCompare(b.voice));
        return {
          data: Float32Array.from(voices.flatMap(({ embedding }) => embedding)),
          shape: [3, voices[0].embedding.length],
        };
      }),
    );
    const { data } = await createContext().call(p.binaryKeys(), { left, right });
    expect([0, 3, 6].map((at) => data.indexOf(Math.max(...data.subarray(at, at + 3)), at) - at)).toEqual([0, 1, 2]);
    await expect(run(samples, { pipeline: p.binaryKey2018({ kbm: p.savedKbm({ path: saved }) }) })).rejects.toThrow(
      'Use the pipeline that it was built with',
    );
  },
);
