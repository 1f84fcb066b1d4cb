/** The seed of one part of a seeded job, such as a step, so that the parts can be drawn in any order. */
export function deriveSeed(seed: number, ...path: readonly number[]): number {
  return path.reduce((derived, part) => seededRandom(derived ^ (seededRandom(part)() * 2 ** 32))() * 2 ** 32, seed);
}

/** Seeded uniform numbers from 0 up to 1: a Weyl sequence through a 32-bit hash. */
export function seededRandom(seed: number): () => number {
  const { imul } = Math;
  let state = seed | 0;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let x = imul(state ^ (state >>> 16), 0x85ebca6b);
    x = imul(x ^ (x >>> 13), 0xc2b2ae35);
    return ((x ^ (x >>> 16)) >>> 0) / 2 ** 32;
  };
}
