// A speech detector: whatever is loud. It imports nothing, so it runs from any folder.
export default {
  kind: 'speech',
  /** @param {typeof import('zod')} z */
  options: (z) => ({ floor: z.number().positive().default(0.02).describe('The least amplitude.') }),
  /**
   * @param {import('@diarist/core').Audio} audio
   * @param {{ floor: number }} options
   */
  async run(audio, { floor }) {
    /** @type {{ start: number, end: number }[]} */
    const speech = [];
    let position = 0;
    for await (const block of audio.blocks()) {
      for (const sample of block) {
        const time = position++ / audio.sampleRate;
        if (Math.abs(sample) < floor) continue;
        const last = speech.at(-1);
        if (last && time < last.end + 0.2) last.end = time + 0.05;
        else speech.push({ start: time, end: time + 0.05 });
      }
    }
    return speech;
  },
};
