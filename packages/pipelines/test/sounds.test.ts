// The shipped sound models, on made-up scenes.
import { describe, expect, test } from '@jest/globals';
import { errorsOf, RATE, run, speakersIn } from './sample.js';
import { scene, seconds, short } from './scenes.js';

describe('events, on a long recording', () => {
  const { samples, truth } = scene(
    700,
    ['ringing', 5, 8],
    ['machine', 40, 100],
    ['speech', 300, 303],
    ['ringing', 650, 653],
  );

  test('a steady sound that fills many windows is one event, and a sound that returns has its old label', async () => {
    const found = await run(samples, { pipeline: 'events' });
    const at = (time: number) => found.segments.filter(({ start, end }) => start <= time && time < end);
    expect(at(70)).toMatchObject([{ start: expect.closeTo(40, 0), end: expect.closeTo(100, 0) }]);
    expect(at(651).map(({ label }) => label)).toEqual(at(6).map(({ label }) => label));
    expect([speakersIn(found), errorsOf(found, truth).der < 0.05]).toEqual([3, true]);
  });

  test.each([1, 2, 5])('%i labels can be asked for', async (speakers) => {
    expect(speakersIn(await run(samples.subarray(0, 120 * RATE), { pipeline: 'events', speakers }))).toBe(speakers);
  });
});

test('sed names speech', async () => {
  expect((await run(short.samples, { pipeline: 'sed' })).segments[0].label).toBe('speech');
});

test.each(['events-paper', 'sed-paper'])('%s says how to get its weights', async (pipeline) => {
  await expect(run(seconds(1), { pipeline })).rejects.toThrow('Train some with "diarist train"');
});
