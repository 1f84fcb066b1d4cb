// A feature: linear-prediction cepstra. It is made with defineStage, so code can call it as it calls `mfcc`.
import { defineStage, dot, featuresKind, readSamples, row, zeros } from '@diarist/core';
import * as z from 'zod';

const [WINDOW, STEP] = [512, 320];

export default defineStage({
  name: 'lpc-cepstra',
  kind: featuresKind,
  description: 'The log energy and the cepstrum of an all-pole fit, every 20 ms.',
  options: { order: z.int().min(2).max(64).default(24).describe('Poles.') },
  async run(audio, { order }) {
    const samples = await readSamples(audio);
    const frames = zeros(Math.max(0, Math.floor((samples.length - WINDOW) / STEP) + 1), order + 1);
    const hann = new Float32Array(WINDOW).map((_, i) => Math.sin((Math.PI * i) / WINDOW) ** 2);
    for (let t = 0; t < frames.shape[0]; t++) {
      const x = hann.map((weight, i) => weight * samples[t * STEP + i]);
      const r = Array.from({ length: order + 1 }, (_, lag) => dot(x.subarray(lag), x));
      // Levinson's recursion gives the predictor, and another its cepstrum.
      let [a, error] = [[0], r[0] * 1.0001 + 1e-9];
      const cepstrum = row(frames, t).fill(Math.log(error), 0, 1);
      for (let n = 1; n <= order; n++) {
        const k = a.reduce((rest, value, i) => rest - value * r[n - i], r[n]) / error;
        a = [...a.map((value, i, before) => (i ? value - k * before[n - i] : 0)), k];
        error *= 1 - k * k;
      }
      for (let n = 1; n <= order; n++)
        cepstrum[n] = a.slice(0, n).reduce((sum, _, i) => sum + (i / n) * cepstrum[i] * a[n - i], a[n]);
    }
    return { ...frames, start: WINDOW / 2 / audio.sampleRate, step: STEP / audio.sampleRate };
  },
});
