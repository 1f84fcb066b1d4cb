import { defineStage, speechKind } from '@diarist/core';
import { expect, test } from '@jest/globals';
import { scratchFolder } from '../../io/test/signals.js';
import { wav } from '../../io/test/wav.js';
import { samples } from '../test/sample.js';
import { binaryKey, diarize, diarizeAll, levelVoicing, type BatchOptions } from './index.js';

const { folder, save } = scratchFolder();
const talk = wav([samples]);
const paths = ['a', 'b', 'c'].map((id) => save(`${id}.wav`, talk));

async function turnsOfAll(options: BatchOptions) {
  const found = [];
  for await (const { id, annotation, error } of diarizeAll([folder], { threads: 2, ...options }))
    found.push([id, error ?? annotation.segments]);
  return found;
}

test('worker threads give, in order, what one call gives', async () => {
  const { segments } = await diarize(paths[0], { speakers: 2 });
  expect(await turnsOfAll({ speakers: 2 })).toEqual(['a', 'b', 'c'].map((id) => [id, segments]));
});

test.each(['mine', 'level-voicing'])(
  "the caller's own stage runs on every recording, even if it is called %s",
  async (name) => {
    const own = defineStage({ ...levelVoicing.definition, name, kind: speechKind, run: () => [{ start: 1, end: 2 }] });
    const turns = [{ start: 1, end: 2, label: 'speaker1' }];
    expect(await turnsOfAll({ pipeline: binaryKey({ speech: own() }) })).toEqual(
      ['a', 'b', 'c'].map((id) => [id, turns]),
    );
  },
);
