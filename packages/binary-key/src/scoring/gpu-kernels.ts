// gpu.js compiles these to WGSL. They are text, since bundlers and coverage tools rewrite functions.
// In each, x is the frame, so that neighbouring threads read neighbouring memory.

/** Members in a block, whose count of winners lets the last kernel pass over it. */
export const BLOCK = 64;

/** The kernels for a KBM of so many members, each linear in so many terms of frames so wide, of which `top` are kept. */
export function kernelSources({ members, depth, width, top }: Record<'members' | 'depth' | 'width' | 'top', number>) {
  const blocks = Math.ceil(members / BLOCK);
  return {
    /** `[depth, frames]`: each frame, and then its squares. */
    terms: `function (frames) {
      const x = frames[this.thread.x][this.thread.y % ${width}];
      if (this.thread.y < ${width}) return x;
      return x * x;
    }`,
    /** `[members, frames]`. The last row of the weights is the bias. */
    scores: `function (terms, weights) {
      let sum = weights[${depth}][this.thread.y];
      for (let d = 0; d < ${depth}; d++) sum += terms[d][this.thread.x] * weights[d][this.thread.y];
      return sum;
    }`,
    /** `[frames]`: the least score that is kept. Bisection, with each end moved to the nearest score. */
    cut: `function (scores) {
      let low = scores[0][this.thread.x];
      let high = low;
      for (let m = 1; m < ${members}; m++) {
        low = Math.min(low, scores[m][this.thread.x]);
        high = Math.max(high, scores[m][this.thread.x]);
      }
      for (let pass = 0; pass < 300; pass++) {
        if (low >= high) break;
        let middle = 0.25 * low + 0.75 * high;
        if (middle <= low || middle > high) middle = high;
        let count = 0;
        let above = high;
        let below = low;
        for (let m = 0; m < ${members}; m++) {
          const score = scores[m][this.thread.x];
          if (score >= middle) {
            count += 1;
            above = Math.min(above, score);
          } else below = Math.max(below, score);
        }
        if (count >= ${top}) low = above;
        if (count == ${top}) high = above;
        if (count < ${top}) high = below;
      }
      return low;
    }`,
    /** `[blocks, frames]`: how many scores of each block are over the cut. */
    tally: `function (scores, cuts) {
      let count = 0;
      for (let i = 0; i < ${BLOCK}; i++) {
        const m = this.thread.y * ${BLOCK} + i;
        if (m < ${members}) {
          if (scores[m][this.thread.x] > cuts[this.thread.x]) count += 1;
        }
      }
      return count;
    }`,
    /** `[top, frames]`: the members over the cut, in order, and then those that are on it. */
    pick: `function (scores, cuts, tallies) {
      const cut = cuts[this.thread.x];
      let left = 0;
      left += this.thread.y;
      for (let block = 0; block < ${blocks}; block++) {
        if (left < tallies[block][this.thread.x]) {
          for (let i = 0; i < ${BLOCK}; i++) {
            if (scores[block * ${BLOCK} + i][this.thread.x] > cut) {
              if (left < 0.5) return block * ${BLOCK} + i;
              left -= 1;
            }
          }
        }
        left -= tallies[block][this.thread.x];
      }
      for (let m = 0; m < ${members}; m++) {
        if (scores[m][this.thread.x] == cut) {
          if (left < 0.5) return m;
          left -= 1;
        }
      }
      return 0;
    }`,
  };
}
