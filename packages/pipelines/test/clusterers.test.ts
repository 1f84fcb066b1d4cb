// One contract: every clusterer, and a plug-in, runs in every slot that takes one, or is refused before it starts.
import { clusteringKind, pipelineKind, walkStages } from '@diarist/core';
import { describe, expect, test } from '@jest/globals';
import { fileURLToPath } from 'node:url';
import { scratchFolder } from '../../io/test/signals.js';
import { builtInsOf } from '../src/check-fit.js';
import { loadPipeline } from '../src/index.js';
import { errorsOf, reference, run, samples, speakersIn, tinyModels } from './sample.js';
import { scene } from './scenes.js';

const { save } = scratchFolder();
const plugin = fileURLToPath(new URL('../../../examples/farthest-first.mjs', import.meta.url));
const sounds = scene(
  30,
  ['speech', 1, 4],
  ['ringing', 6, 9],
  ['speech', 14, 17],
  ['ringing', 20, 23],
  ['speech', 26, 29],
);

/** A PLDA in Kaldi's text form that only scales unit vectors of some width. */
function plda(width: number): string {
  const line = (value: (i: number) => number) => Array.from({ length: width }, (_, i) => value(i)).join(' ');
  const rows = Array.from({ length: width }, (_, r) => line((i) => (i === r ? Math.sqrt(2 * width) : 0)));
  return save(`plda-${width}`, `<Plda> [ ${line(() => 0)} ]\n [\n${rows.join('\n')} ]\n [ ${line(() => 1)} ]\n</Plda>`);
}

/** Local segmentation without a fault, so that any confusion is the clusterer's. Each window has the voices in another order. */
const perfect = save(
  'perfect.mjs',
  `const turns = ${JSON.stringify(reference.segments)};
  const voices = [...new Set(turns.map(({ label }) => label))];
  const heard = ({ origin: { start } }) => Float32Array.from({ length: 300 }, (_, i) => {
    const [time, voice] = [start + Math.floor(i / 3) / 10, voices[(i + Math.round(start)) % 3]];
    return turns.some((turn) => turn.label === voice && turn.start <= time && time < turn.end);
  });
  const hear = async (windows) => windows.map((window) => ({ activities: { data: heard(window), shape: [100, 3] } }));
  export default () => ({ window: 10, step: 0.1, threshold: 0.5, margin: 0, medians: [1], label: 'speaker', hear });`,
);
const neural = [`model=${perfect}`, `embedding.path=${tinyModels.embedding}`];
const alone = ['start=cluster-start', 'select=finest', 'resegment=no-resegmentation'];
const ofKeys = {
  slot: 'start.cluster',
  width: 8,
  misfits: ['vbx', 'merge-voices', 'embedding-link', 'pyannote-ahc', 'pyannote-vbx'],
};
const segmented = (...representation: string[]) => ({
  preset: 'x-vector',
  slot: 'cluster',
  changes: [
    'speech=level-voicing',
    'overlap=neural-overlap',
    `overlap.model=${perfect}`,
    'boundaries=nearest-segment',
    ...representation,
  ],
});
const PLACES = [
  { ...ofKeys, ...segmented('representation=keys') },
  {
    ...segmented('representation=excerpts', `representation.embedding.path=${tinyModels.embedding}`),
    width: 64,
    misfits: [],
  },
  { preset: 'cascade', slot: 'cluster', changes: neural, width: 64, misfits: [] },
  { preset: 'neural', slot: 'cluster', changes: neural, width: 64, misfits: [] },
  { preset: 'events', slot: 'link', changes: [], width: 96, misfits: ['merge-voices'] },
  { preset: 'binary-key', changes: alone, ...ofKeys },
  { preset: 'binary-key-2018', changes: ['start=cluster-start'], ...ofKeys },
];

test('no preset with a slot for a clusterer is left out', () => {
  const sameAsEvents = ['events-whisper', 'events-wild', 'events-paper', 'sed', 'sed-paper'];
  // combine, channels and hybrid only hold other pipelines, and pyannote, whose last step may lose a speaker, has its own test of the slot.
  // A stream's slot decides only now and then, and its own tests cover that.
  const elsewhere = ['combine', 'channels', 'hybrid', 'pyannote', 'stream'];
  const takeOne = builtInsOf(pipelineKind).filter(({ stage }) =>
    walkStages(stage).some(({ definition }) => definition?.kind === clusteringKind),
  );
  expect([...PLACES.map(({ preset }) => preset), ...sameAsEvents, ...elsewhere]).toEqual(
    expect.arrayContaining(takeOne.map(({ name }) => name)),
  );
});

describe.each(PLACES)('as $slot of $preset', ({ preset, slot, changes, width, misfits }) => {
  const load = (name: string) =>
    loadPipeline(preset, [
      ...changes,
      `${slot}=${name}`,
      ...(name.endsWith('vbx') ? [`${slot}.path=${plda(width)}`] : []),
    ]);
  const names = [...builtInsOf(clusteringKind).map(({ name }) => name), plugin];
  const [sound, truth, count] = preset === 'events' ? [sounds.samples, sounds.truth, 2] : [samples, undefined, 3];

  test.each(names.filter((name) => !misfits.includes(name)))(
    '%s meets the bounds, and beats one label for all',
    async (name) => {
      const pipeline = await load(name);
      const [one, right, more] = [
        await run(sound, { pipeline, speakers: 1 }),
        await run(sound, { pipeline, speakers: count }),
        await run(sound, { pipeline, minSpeakers: 4, maxSpeakers: 5 }),
      ];
      expect([speakersIn(one), speakersIn(right), [4, 5].includes(speakersIn(more))]).toEqual([1, count, true]);
      expect(errorsOf(right, truth).confusion).toBeLessThan(0.6 * errorsOf(one, truth).confusion);
      expect(speakersIn(await run(sound, { pipeline }))).toBeGreaterThan(0);
      expect((await run(new Float32Array(16000), { pipeline })).segments).toEqual([]);
    },
  );

  if (misfits.length > 0)
    test.each(misfits)('%s is refused', async (name) => {
      await expect(load(name)).rejects.toThrow(`${slot}=${name} needs`);
    });
});
