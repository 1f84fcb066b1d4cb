// Prints how fast an hour of frames is scored on a GPU and by the SIMD kernel, and from what size the GPU pays.
import { openGpu, topGaussians } from '../packages/binary-key/dist/index.js';
import { createContext, seededRandom, type Device } from '../packages/core/dist/index.js';
import { printRow, seconds } from './measure.js';

const began = performance.now();
const gpu = await openGpu();
const random = seededRandom(1);
const matrix = (rows: number) => ({ data: new Float32Array(rows * 19).map(() => 0.5 + random()), shape: [rows, 19] });
const time = async (device: Device, members: number, frames: number) => {
  const input = { kbm: { means: matrix(members), variances: matrix(members) }, frames: matrix(frames) };
  const start = performance.now();
  await createContext({ device }).call(topGaussians({ top: 1, share: 0.01 }), input);
  return (performance.now() - start) / 1000;
};
await time('gpu', 100, 100);
const startUp = (performance.now() - began) / 1000;
printRow(
  [
    `An hour on ${gpu.name}`,
    'GPU, warm',
    'SIMD, 1 thread',
    'Ratio to 2 perfect threads',
    'Crossover, in multiply-adds',
  ],
  true,
);
for (const members of [256, 896, 3000, 10000]) {
  const [warm, simd] = [await time('gpu', members, 360_000), await time('cpu', members, 360_000)];
  const crossover = simd > warm ? ((startUp * 38 * members * 360_000) / (simd - warm)).toPrecision(2) : 'none';
  printRow([`${members} Gaussians`, seconds(warm), seconds(simd), (simd / 2 / warm).toFixed(1), crossover]);
}
console.log(`\nStarting it took ${seconds(startUp)}.`);
