// Prints, for some KBMs, by how much the GPU's worst choice for a frame is less likely than the SIMD kernel's, and whether
// the GPU chose any member twice. Dawn cannot run inside jest, so gpu.test.ts starts this.
import { createContext, row, seededRandom } from '@diarist/core';
import { topGaussians } from '../dist/index.js';

const random = seededRandom(1);
/** @type {(rows: number, columns: number, value: () => number) => import('@diarist/core').Tensor} */
const matrix = (rows, columns, value) => ({
  data: new Float32Array(rows * columns).map(value),
  shape: [rows, columns],
});

const CASES = [
  { members: 256, width: 32, top: 12, frames: 100, unit: true, levels: 1e6 },
  { members: 897, width: 19, top: 9, frames: 100, unit: false, levels: 1e6 },
  { members: 10000, width: 3, top: 100, frames: 10, unit: false, levels: 1e6 },
  // Many members are equal, and in the last case there is more than one chunk.
  { members: 200, width: 2, top: 30, frames: 100, unit: true, levels: 3 },
  { members: 3, width: 1, top: 3, frames: 1, unit: true, levels: 1e6 },
  { members: 70, width: 2, top: 1, frames: 17000, unit: false, levels: 1e6 },
];

for (const { members, width, top, frames: count, unit, levels } of CASES) {
  const means = matrix(members, width, () => Math.floor(random() * levels) / levels);
  const variances = matrix(members, width, () => (unit ? 1 : 0.5 + random()));
  const input = { kbm: unit ? { means } : { means, variances }, frames: matrix(count, width, random) };
  const stage = topGaussians({ top, software: true });
  const simd = await createContext({ device: 'cpu' }).call(stage, input);
  const gpu = await createContext({ device: 'gpu' }).call(stage, input);
  let [gap, repeats] = [0, 0];
  for (let t = 0; t < count; t++) {
    /** @param {number} m */
    const cost = (m) =>
      row(input.frames, t).reduce(
        (sum, x, d) => sum + (x - row(means, m)[d]) ** 2 / row(variances, m)[d] + Math.log(row(variances, m)[d]),
        0,
      );
    const [ours, theirs] = [gpu, simd].map((votes) => Float64Array.from(row(votes, t), cost).sort());
    gap = Math.max(gap, ...ours.map((own, k) => Math.abs(own - theirs[k])));
    repeats += top - new Set(row(gpu, t)).size;
  }
  console.log(JSON.stringify({ backends: [simd.backend, gpu.backend], gap, repeats }));
}
