// Inputs that break diarizers. Every pipeline that runs without training is held to all of them.
import { audioFromSamples, concatenate, readSamples } from '@diarist/core';
import { resampleAudio } from '@diarist/io';
import { describe, expect, test } from '@jest/globals';
import { scratchFolder } from '../../io/test/signals.js';
import { chunk, wav } from '../../io/test/wav.js';
import { diarize, diarizeAll, STAGES } from '../src/index.js';
import { RATE, samples as talk, speakersIn } from './sample.js';
import { seconds } from './scenes.js';
import { ALL, finder, SUBJECTS } from './subjects.js';

const { max, min, round } = Math;
const { folder, save } = scratchFolder();

const saved: { samples: Float32Array; rate: number; path: string }[] = [];

/** A stereo file whose first channel is silent. Pipelines that are tested on the same audio share it. */
async function onSecondChannel(samples: Float32Array, rate: number) {
  const known = saved.find((file) => file.samples === samples && file.rate === rate);
  if (known) return known.path;
  const sound = await readSamples(resampleAudio(audioFromSamples(samples, RATE), rate));
  const path = save(`stereo-${saved.length}.wav`, wav([new Float32Array(sound.length), sound], { rate }));
  saved.push({ samples, rate, path });
  return path;
}

test('no pipeline is left out', () => {
  const needMore = ['events-paper', 'sed-paper', 'windowed', 'with-embeddings', 'saved-embeddings'];
  // It has to err where pyannote.audio does, and pyannote.test.ts holds it to that.
  const heldToPeer = 'pyannote';
  // On one channel it is the default, and channels.test.ts gives it several.
  const ofChannels = 'channels';
  const names = STAGES.flatMap(({ definition }) => (definition.kind.name === 'pipeline' ? [definition.name] : []));
  expect(new Set([...ALL.map(({ use }) => use), ...needMore, heldToPeer, ofChannels])).toEqual(new Set(names));
});

describe.each(SUBJECTS)('$use', (subject) => {
  const { use, pipeline, samples, errorOf, bound, told, count } = subject;
  const find = finder(subject);

  test.each([0, 0.001, 0.019, 0.033, 2, 2.013, 9.99, 10.01, 10.1])('%d s of audio give a result', async (length) => {
    expect((await find(talk.subarray(RATE, RATE + round(length * RATE)))).duration).toBeCloseTo(length, 4);
  });

  test.each(Object.entries(subject.nothing))('%s gives no turns', async (_, signal) => {
    expect((await find(signal)).segments).toEqual([]);
  });

  test.each<[string, (sample: number, i: number) => number]>([
    ['nothing wrong', (sample) => sample],
    ['clipping', (sample) => max(-1, min(1, subject.clipping * sample))],
    ['a DC offset', (sample) => sample + 0.3],
    ['a very low level', (sample) => subject.faint * sample],
    ...Object.entries(subject.damages),
  ])('with %s everything is still found', async (_, damage) => {
    const found = await find(samples.map(damage), use === 'binary-key-2011' ? told : {});
    expect(errorOf(found)).toBeLessThan(bound + subject.lost);
    if (count) expect(speakersIn(found)).toBe(count);
  });

  test.each([8000, 44100, 96000])('so it is at %i Hz, on one channel of two', async (rate) => {
    const path = await onSecondChannel(samples, rate);
    expect(errorOf(await diarize(path, { pipeline, ...told }))).toBeLessThan(bound);
    expect((await diarize(path, { pipeline, channel: 1 })).segments).toEqual([]);
  });

  test('and in 8 bits', async () => {
    expect(errorOf(await diarize(save('coarse.wav', wav([samples], { bits: 8 })), { pipeline, ...told }))).toBeLessThan(
      bound,
    );
  });

  test('in a batch, any form of WAV gives the same turns under any name, and each bad file fails alone', async () => {
    const part = samples.subarray(0, 12 * RATE).map((sample) => round(32768 * sample) / 32768);
    const plain = save(`${use}/plain.wav`, wav([part]));
    save(
      `${use}/-my talk.é.MP3`,
      wav([part], { bits: 24, extensible: true, extra: chunk('LIST', Buffer.from('odd')) }),
    );
    save(`${use}/piped.wav`, wav([part], { bits: 32, floating: true, riffSize: 0xffffffff, dataSize: 0xffffffff }));
    save(`${use}/huge.wav`, wav([part], { dataSize: 3e9 }));
    const bad = { empty: '', text: 'hello' };
    const nan = wav([part.with(999, NaN)], { bits: 32, floating: true });
    for (const [name, bytes] of Object.entries({ ...bad, nan })) save(`${use}/${name}.wav`, bytes);

    const { segments } = await diarize(plain, { pipeline, threads: 1 });
    const outcomes: Record<string, unknown> = {};
    for await (const { id, annotation, error } of diarizeAll([`${folder}/${use}`], {
      pipeline,
      threads: 2,
      onWarning: () => undefined,
    }))
      outcomes[id] = error ?? annotation.segments;
    const errors = Object.keys({ ...bad, nan }).map(
      (name) => [name, expect.stringContaining(`${name}.wav: `)] as const,
    );
    expect(outcomes).toEqual({
      '-my_talk.é': segments,
      plain: segments,
      piped: segments,
      huge: segments,
      ...Object.fromEntries(errors),
    });
  });

  test('silence in front moves every turn by that much', async () => {
    const shift = 53417 / RATE;
    const moved = (await find(samples)).segments.map((found) => ({
      ...found,
      start: expect.closeTo(found.start + shift, 5),
      end: expect.closeTo(found.end + shift, 5),
    }));
    expect((await find(concatenate(Float32Array, [seconds(shift), samples]))).segments).toEqual(moved);
  });

  test('the result does not depend on the threads, on what ran before, or on what runs beside it', async () => {
    const first = await find(samples, { threads: 2 });
    const [, again] = await Promise.all([find(samples.toReversed()), find(samples, { threads: 1 })]);
    // onnxruntime's sums depend on its threads, which can show in the last digit of an embedding.
    expect(subject.word === 'speaker' ? again : { ...again, labels: first.labels }).toEqual(first);
  });
});
