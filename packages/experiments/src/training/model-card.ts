import { markdownText } from '@diarist/io';
import { readingRate } from '@diarist/pipelines';
import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { storedLength } from '../data/sample-store.js';
import type { ExportedModel } from './export-model.js';
import type { History } from './history.js';
import type { Plan } from './shard-task.js';

const INHERITED = ", and those of the model that it started from. diarist's shipped sound models are non-commercial";

/** A model's card, in Markdown. It holds no path. */
export function modelCard(
  { config, error }: ExportedModel,
  { recipe, corpus }: Plan,
  { step, filtered }: Pick<History, 'step' | 'filtered'>,
): string {
  const { card, data, field, validation, window, batch, optimizer, rate, seed, from } = recipe;
  const { training, classes, store } = corpus;
  const minutes = training.reduce((sum, { index }) => sum + storedLength(store, index), 0) / readingRate(config) / 60;
  const number = (value: number) => Math.round(value).toLocaleString('en');
  const percent = (fraction = 0) => `${(100 * fraction).toFixed(1)} %`;
  const validatedOn = `${
    !data && !validation
      ? `${number(recipe.validationScenes)} scenes mixed from ${corpus.validation.length} clips`
      : `${corpus.validation.length} recordings`
  }, ${training.some((entry) => isDeepStrictEqual(entry, corpus.validation.at(0))) ? 'trained on' : 'held out'}`;
  const label = markdownText(config.label);
  const { use, output, rows } = {
    activities: {
      use: '-p FOLDER',
      output: ['Labels', config.classes ? 'The classes below' : `${label}1, ${label}2 and so on. It names no class`],
      rows: [
        ...(config.classes ? [] : [['Left out', `${number(filtered)} windows with more classes than channels`]]),
        ['Validation', `${percent(error.der)} strict DER on ${validatedOn}`],
        [
          'Decoding',
          `Threshold ${config.threshold}, margin ${config.margin}, median filter of ${config.medians.join(', ')} frames. Chosen on the same data`,
        ],
      ],
    },
    speech: {
      use: '-p x-vector --set speech.model.path=FOLDER --set overlap.model.path=FOLDER --set pauses.model.path=FOLDER',
      output: ['Output', `Every ${config.step} s, the probabilities that anyone speaks and that two do`],
      rows: [['Validation', `${percent(error.der)} of speaker time missed or falsely found, on ${validatedOn}`]],
    },
    embedding: {
      use: '-p x-vector --set representation.model.path=FOLDER --set boundaries.model.path=FOLDER',
      output: ['Output', `An embedding every ${config.step} s. That of a segment is their mean`],
      rows: [['Validation', `${percent(error.eer)} equal error rate between ${window} s excerpts, on ${validatedOn}`]],
    },
  }[config.task ?? 'activities'];
  const table = [
    ['Licence', card.license ?? `Not stated. The terms of the training data apply${from ? INHERITED : ''}`],
    [
      'Network',
      `${markdownText(config.network.use)}, on ${window} s windows of ${store.sampleRate / 1000} kHz mono${config.slow ? `, slowed down ${config.slow} times` : ''}`,
    ],
    output,
    [
      'Data',
      `${number(training.length)} ${data ? 'recordings' : 'clips, mixed into scenes'}; ${number(minutes)} minutes`,
    ],
    [
      'Training',
      `${number(step * batch)} windows in batches of ${batch}; ${optimizer} at a rate of ${rate}; seed ${seed}`,
    ],
    ...(from
      ? [['Started from', `${markdownText(basename(from))}, for ${number(config.examples)} windows in all`]]
      : []),
    ...rows,
  ];
  const parts = [
    `# ${markdownText(card.name ?? basename(recipe.output))}`,
    card.about?.trim(),
    `Run it with \`diarist diarize ${use} recording.wav\`.`,
    ['| | |', '| - | - |', ...table.map((cells) => `| ${cells.join(' | ')} |`)].join('\n'),
    field && `It learned from ${number(field.species)} synthetic species too, in synthetic weather.`,
    !config.task && !field && `The ${classes.length} classes in training: ${classes.map(markdownText).join(', ')}.`,
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}
