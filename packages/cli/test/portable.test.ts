// core, features, binary-key and metrics use nothing of Node's.
import { createContext, readSamples } from '@diarist/core';
import { formatWav, openAudio, readLabels } from '@diarist/io';
import { score } from '@diarist/metrics';
import { binaryKey } from '@diarist/pipelines';
import { expect, test } from '@jest/globals';
import { build } from 'esbuild';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { scratchFolder } from '../../io/test/signals.js';
import { hasBrowser, openPage } from './browser.js';
import { sample } from './run.js';

const { save } = scratchFolder();

const PROGRAM = `
import { keyDiarizer } from '@diarist/binary-key';
import { audioFromSamples, createContext } from '@diarist/core';
import { levelVoicing, mfcc } from '@diarist/features';
import { score } from '@diarist/metrics';

globalThis.diarize = async (wav, reference) => {
  const samples = new Float32Array(Uint8Array.from(atob(wav), (byte) => byte.charCodeAt(0)).buffer, 44);
  const audio = audioFromSamples(samples, 16000, reference.id);
  const found = await createContext().call(keyDiarizer({ features: mfcc(), speech: levelVoicing() }), { audio });
  return { found, report: score(reference, found, { metrics: ['der', 'jer'] }) };
};`;

(hasBrowser ? test : test.skip)('Chromium diarizes and scores as Node does', async () => {
  const resolveDir = fileURLToPath(new URL('../../pipelines', import.meta.url));
  const { outputFiles } = await build({
    stdin: { contents: PROGRAM, resolveDir },
    bundle: true,
    platform: 'browser',
    write: false,
  });
  save('program.js', outputFiles[0].text);
  const { page, faults } = await openPage(
    pathToFileURL(save('index.html', '<script src="program.js" charset="utf-8"></script>')).href,
  );

  const [audio, [reference]] = await Promise.all([openAudio(sample('opus')), readLabels(sample('rttm'))]);
  const wav = Buffer.from(formatWav(await readSamples(audio), 16000)).toString('base64');
  const found = await createContext().call(binaryKey(), { audio });
  const there = await page.evaluate(`diarize("${wav}", ${JSON.stringify(reference)})`);
  expect([there, faults]).toEqual([{ found, report: score(reference, found, { metrics: ['der', 'jer'] }) }, []]);
});
