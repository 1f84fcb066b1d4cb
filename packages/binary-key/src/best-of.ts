/** The index of the greatest of a score over so many items. */
export function bestOf(count: number, scoreOf: (index: number) => number): number {
  let [best, bestScore] = [0, -Infinity];
  for (let i = 0; i < count; i++) {
    const score = scoreOf(i);
    if (score > bestScore) [best, bestScore] = [i, score];
  }
  return best;
}
