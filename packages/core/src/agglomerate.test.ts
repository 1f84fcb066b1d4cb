import { expect, test } from '@jest/globals';
import { agglomerate, cutTree } from './agglomerate.js';
import { seededRandom } from './random.js';

const mean = (values: number[]) => values.reduce((a, b) => a + b) / values.length;
const costs = {
  average: (a: number[], b: number[]) => mean(a.flatMap((x) => b.map((y) => (x - y) ** 2))),
  ward: (a: number[], b: number[]) => ((2 * a.length * b.length) / (a.length + b.length)) * (mean(a) - mean(b)) ** 2,
};

test.each(['average', 'ward'] as const)('%s linkage merges as its definition does, at every cut', (linkage) => {
  const points = Array.from({ length: 25 }, seededRandom(3));
  const data = Float32Array.from(points.flatMap((x) => points.map((y) => (x - y) ** 2)));
  const merges = agglomerate({ data, shape: [25, 25] }, { linkage });
  const clusters = points.map((x) => [x]);
  for (const merge of merges) {
    const pairs = clusters.flatMap((a, i) => clusters.slice(i + 1).map((b) => ({ a, b, cost: costs[linkage](a, b) })));
    const [{ a, b, cost }] = pairs.sort((p, q) => p.cost - q.cost);
    a.push(...clusters.splice(clusters.indexOf(b), 1)[0]);
    expect(merge.distance).toBeCloseTo(cost, 5);
    expect([...cutTree(merges, clusters.length)]).toEqual(
      points.map((x) => clusters.findIndex((cluster) => cluster.includes(x))),
    );
  }
});

test('identical items merge, and a single one needs no merge', () => {
  expect(agglomerate({ data: new Float32Array(16), shape: [4, 4] }, { linkage: 'ward' })).toHaveLength(3);
  expect([...cutTree(agglomerate({ data: new Float32Array(1), shape: [1, 1] }, { linkage: 'ward' }), 5)]).toEqual([0]);
});
