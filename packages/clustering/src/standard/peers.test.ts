// The fixture is made by scripts/make-fixture.py.
import { ANY_COUNT, createContext, dot, row, zeros, type Points } from '@diarist/core';
import { describe, expect, test } from '@jest/globals';
import { readFileSync } from 'node:fs';
import peers from '../../test/fixtures/peers.json' with { type: 'json' };
import { itemsOf, labelsOf, renumbered } from '../../test/items.js';
import { ahc, defineVbx, spectral, vbx } from './index.js';
import type { Linkage } from './linkage.js';
import { readBackend, toPldaSpace } from './plda.js';
import { prunedLaplacians, tuneByNme } from './spectral.js';
import { variationalBayes } from './variational-bayes.js';

const read = (name: string) => readFileSync(new URL(`../../test/fixtures/${name}`, import.meta.url));
const vectors = { data: Float32Array.from(peers.points), shape: [80, 10] };
const cosine: Points = { vectors, metric: 'cosine' };
const bits = { data: Float32Array.from(peers.bits.join(''), Number), shape: [30, 200] };
const cosines = zeros(80, 80);
cosines.data.forEach((_, at) => {
  const [a, b] = [row(vectors, Math.floor(at / 80)), row(vectors, at % 80)];
  cosines.data[at] = dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
});
const distances: Points = { distances: { data: cosines.data.map((x) => 1 - x), shape: [80, 80] } };

test.each(peers.ahc)(
  "ahc gives SciPy's clusters with $linkage linkage and $metric",
  async ({ linkage, metric, cuts }) => {
    expect(cuts.length).toBeGreaterThan(2);
    for (const points of metric === 'cosine' ? [cosine, distances] : [{ vectors: bits, metric: 'jaccard' as const }]) {
      for (const { threshold, labels } of cuts) {
        const options = { linkage: linkage as Linkage, smallest: 0 };
        const count = { min: Math.max(...labels), max: Math.max(...labels) };
        expect(await labelsOf(ahc({ ...options, threshold }), itemsOf(points))).toEqual(renumbered(labels));
        expect(await labelsOf(ahc(options), itemsOf(points, { count }))).toEqual(renumbered(labels));
      }
    }
  },
);

describe('spectral', () => {
  const tune = (tried: number[]) => tuneByNme(prunedLaplacians(cosines), tried, ANY_COUNT, createContext());

  test.each(peers.nme)("gives spectralcluster's gap and clusters with $neighbours neighbours", async (peer) => {
    const { neighbours } = peer;
    const found = await tune([neighbours]);
    expect(found.clusters).toBe(peer.clusters);
    expect(found.ratio / peer.ratio).toBeCloseTo(1, 4);
    for (const points of [cosine, distances])
      expect(await labelsOf(spectral({ neighbours }), itemsOf(points))).toEqual(renumbered(peer.labels));
  });

  test('takes the pruning with the least ratio', async () => {
    const [best] = peers.nme.toSorted((a, b) => a.ratio - b.ratio);
    expect((await tune(peers.nme.map(({ neighbours }) => neighbours))).neighbours).toBe(best.neighbours);
  });
});

describe('vbx', () => {
  const { pyannote } = peers;
  const inSpace = async (files: Parameters<typeof readBackend>[0]) =>
    toPldaSpace(vectors, [...pyannote.first.keys()], await readBackend(files, read), 128).vectors.data;

  test.each(peers.vbx)(
    "follows the paper's formulas with a loop probability of $loop",
    async ({ steps, ...settings }) => {
      const data = {
        vectors: { data: Float32Array.from(pyannote.vectors), shape: [80, 6] },
        between: Float32Array.from(pyannote.between),
        counts: new Float32Array(80).fill(1),
      };
      const inference = { ...settings, iterations: steps.length };
      const found = [];
      for await (const step of variationalBayes(data, Int32Array.from(pyannote.first), inference, createContext()))
        found.push({ labels: renumbered(step.labels), bound: step.bound });
      expect(found).toEqual(
        steps.map(({ labels, bound }) => ({ labels: renumbered(labels), bound: expect.closeTo(bound, 2) })),
      );
    },
  );

  test("gives pyannote's space, but for signs, and its clusters from its files", async () => {
    const files = { path: 'plda.npz', transform: 'xvec_transform.npz' };
    expect([...(await inSpace(files)).map(Math.abs)]).toEqual(
      pyannote.vectors.map((x) => expect.closeTo(Math.abs(x), 4)),
    );
    const stage = defineVbx(read)({ ...files, threshold: 0.35, fa: 0.3, fb: 2, loop: 0 });
    expect(new Set(pyannote.labels).size).toBeLessThan(new Set(pyannote.first).size);
    expect(await labelsOf(stage, itemsOf(cosine))).toEqual(renumbered(pyannote.labels));
  });

  test.each(['plda', 'plda.txt'])("reads Kaldi's %s, with its mean and transform", async (path) => {
    const found = await inSpace({ path, transform: 'transform.mat', mean: 'mean.vec' });
    expect([...found]).toEqual(peers.kaldi.map((x) => expect.closeTo(x, 4)));
  });

  test('refuses an .npz that claims to unpack to gigabytes, and a matrix with a short row', async () => {
    const bomb = Buffer.from(read('plda.npz'));
    bomb.writeUInt32LE(3e9, bomb.indexOf('PK\x01\x02') + 24);
    await expect(readBackend({ path: 'a' }, () => bomb)).rejects.toThrow('unpacked, it is over 64 MiB');
    const ragged = Buffer.from('[ 0 0 ] [\n 1 0 0\n 1 ] [ 1 1 ]');
    await expect(readBackend({ path: 'a' }, () => ragged)).rejects.toThrow('differ in length');
  });

  test.each(['plda', 'plda.txt', 'plda.npz'])('refuses %s when it is cut short', async (path) => {
    for (const end of [0, 5, 20, 100, -20])
      await expect(readBackend({ path }, () => read(path).subarray(0, end))).rejects.toThrow(
        `${path} cannot be read as a PLDA`,
      );
  });

  test('says what it lacks', async () => {
    await expect(labelsOf(vbx(), itemsOf(cosine))).rejects.toThrow("Set vbx's path to one, or use ahc");
    await expect(labelsOf(vbx(), itemsOf(distances))).rejects.toThrow('needs embeddings');
    await expect(labelsOf(vbx({ path: 'plda' }), itemsOf(cosine))).rejects.toThrow('defineVbx');
    const withFile = (path: string) => labelsOf(defineVbx(read)({ path }), itemsOf(cosine));
    await expect(withFile('plda')).rejects.toThrow('vectors of 6 values, and is given 10');
    await expect(withFile('xvec_transform.npz')).rejects.toThrow('needs the arrays mu, tr, psi');
    const long = (path: string) => (path === 'long' ? Buffer.from('[ 90 0 0 0 0 0 0 0 0 0 ]') : read(path));
    const misfit = defineVbx(long)({ path: 'plda', transform: 'transform.mat', mean: 'long' });
    await expect(labelsOf(misfit, itemsOf(cosine))).rejects.toThrow('has a length of 90.0');
    expect(() => vbx({ mean: 'mean.vec' })).toThrow('only with the path');
  });
});
