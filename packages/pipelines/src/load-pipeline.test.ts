import { expect, test } from '@jest/globals';
import { scratchFolder } from '../../io/test/signals.js';
import { run, samples } from '../test/sample.js';
import { binaryKey, configure, describeStage, loadPipeline, mfcc, rootCounts, STAGES } from './index.js';

const { save } = scratchFolder();

test('a file, changes and code give the same pipeline, which its spec rebuilds', async () => {
  const { spec = { use: '' } } = binaryKey({ features: mfcc({ coefficients: 19 }), key: rootCounts(), fill: 1 });
  const file = save('mine.yaml', 'use: binary-key\nfeatures: { use: mfcc, coefficients: 19 }\nkey: root-counts\n');
  expect((await loadPipeline(file, ['fill=1'])).spec).toEqual(spec);
  expect(
    (await loadPipeline('binary-key', ['features=mfcc', 'features.coefficients=19', 'key=root-counts', 'fill=1'])).spec,
  ).toEqual(spec);
  expect((await configure(JSON.parse(JSON.stringify(spec)) as typeof spec)).spec).toEqual(spec);
});

test('a module beside the configuration fills a slot, and its spec finds it from anywhere', async () => {
  save('own/detector.mjs', 'export default () => [{ start: 1, end: 2 }];');
  const { spec } = await loadPipeline(save('own/pipeline.yaml', 'speech: ./detector.mjs'));
  expect((await run(samples, { pipeline: spec })).segments).toEqual([{ start: 1, end: 2, label: 'speaker1' }]);
});

test.each([
  [
    'binary-keyy',
    [],
    'there is no stage, module or package "binary-keyy". The stages of kind "pipeline" are: x-vector, binary-key, binary-key-2011,',
  ],
  [
    'binary-key',
    ['speech=mfcc'],
    'pipeline.speech: mfcc is of kind "features". The stages of kind "speech" are: x-vector-speech, x-vector-overlap, level-voicing, energy, neural-speech, neural-overlap, reference-speech.',
  ],
  ['binary-key', ['kbm.sise=9'], 'farthest-means has no option "sise". It takes: size, window, pool.'],
  ['binary-key', ['kbm.size=many'], 'farthest-means.size cannot be "many".'],
  ['binary-key', ['kbm=12'], 'pipeline.kbm: 12 is neither a name nor a set of options'],
  ['binary-key', ['kbm'], '"kbm" is not of the form option=value'],
  ['binary-key', ['speech=fs'], 'there is no stage, module or package "fs"'],
])('%s with %j is refused, with the choices', async (source, changes, message) => {
  await expect(loadPipeline(source, changes)).rejects.toThrow(message);
});

test('every option has a description, and a default unless it names a model or a file, or a model decides it', () => {
  const options = STAGES.flatMap((stage) => describeStage(stage).options);
  expect(options.length).toBeGreaterThan(30);
  expect(options.filter(({ description }) => !description)).toEqual([]);
  const open = options.filter((option) => option.default === undefined).map(({ name }) => name);
  expect(new Set(open)).toEqual(
    new Set([
      'name',
      'fill',
      'path',
      'threshold',
      'margin',
      'median',
      'slow',
      'layers',
      'layout',
      'neighbours',
      'transform',
      'mean',
      'loop',
      'segments',
      'read',
      'weights',
    ]),
  );
});

test("a change deep inside a preset keeps the preset's other choices", async () => {
  const { spec } = await loadPipeline('binary-key-2011', ['features.spectrum.step=0.005']);
  expect(spec?.features).toMatchObject({ coefficients: 19, spectrum: { window: 0.025, step: 0.005 } });
});

test.each(['./bare', './folder'])('a module is found as %s, without its extension', async (name) => {
  const code = 'module.exports = () => [];';
  const files = [save('short/bare.js', code), save('short/folder/index.js', code)];
  const { spec } = await loadPipeline(save('short/pipeline.yaml', `speech: ${name}`));
  expect(spec?.speech).toEqual({ use: files.find((file) => file.includes(name.slice(2))) });
});
