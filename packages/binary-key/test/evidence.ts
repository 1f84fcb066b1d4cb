import { zeros } from '@diarist/core';
import { countVotes, cutPieces, type Evidence } from '../src/clustering/evidence.js';
import { binaryKeys } from '../src/keys/binary-keys.js';
import { matrix } from './random.js';

/** Evidence of one run of speech, in blocks and segments of ten frames. Each block is of the given voice. */
export function evidenceOf(voices: readonly number[], given: Partial<Evidence> = {}): Evidence {
  const frames = 10 * voices.length;
  // Each voice votes for ten members of its own, in turn.
  const ballot = {
    votes: {
      data: new Uint16Array(frames).map((_, t) => 10 * voices[Math.floor(t / 10)] + (t % 10)),
      shape: [frames, 1],
    },
    members: 50,
  };
  const blocks = cutPieces([[0, frames]], 10, 0, Number);
  return {
    ...ballot,
    id: 'talk',
    start: 0.05,
    step: 0.1,
    vectors: zeros(frames, 1),
    kbm: { means: zeros(50, 1) },
    blocks,
    segments: blocks,
    counts: countVotes(ballot, blocks),
    key: binaryKeys(),
    similarity: matrix(
      voices.length,
      voices.length,
      (a, b) => (voices[a] === voices[b] ? 0.8 : 0.1) + 0.02 * ((a * b) % 3),
    ),
    ...given,
  };
}
