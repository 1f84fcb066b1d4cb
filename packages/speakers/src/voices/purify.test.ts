import { audioFromSamples, createContext } from '@diarist/core';
import { expect, test } from '@jest/globals';
import { purify } from './purify.js';

const RATE = 100;
const [ANN, BOB] = [Float32Array.of(1, 0), Float32Array.of(0, 1)];

/** The speaker of each turn, where the first cluster's last turn has the voice of a cluster that starts at `later`. */
async function speakersWith(later: number) {
  const clusters = [[0, 3, 6], [later]].map((starts) => starts.map((start) => ({ start, end: start + 2 })));
  const voiceAt = (start = 0) => (start < 6 ? ANN : BOB);
  const voices = clusters.map((own) =>
    own.map((turn) => ({ times: [turn], seconds: 2, embedding: voiceAt(turn.start) })),
  );
  const grouped = { voices, labels: Int32Array.of(0, 1), calibration: { same: 0.9, different: 0 } };
  const audio = audioFromSamples(new Float32Array((later + 2) * RATE), RATE);
  const turns = await purify(audio, clusters, grouped, ({ origin }) => voiceAt(origin?.start), createContext());
  return turns.map(({ label }) => label).join('');
}

test('a turn goes to a nearer voice that speaks about then, but not to one that is an hour away', async () => {
  expect([await speakersWith(60), await speakersWith(3600)]).toEqual(['0011', '0001']);
});
