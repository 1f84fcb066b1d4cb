import { ConfigError, type Annotation, type Spec } from '@diarist/core';

/** The formats that annotations can be written in: their files' extension, and whether one file holds many recordings. */
export const LABEL_FORMATS = {
  rttm: { extension: '.rttm', many: true },
  json: { extension: '.json', many: true },
  tsv: { extension: '.tsv', many: true },
  audacity: { extension: '.txt', many: false },
  textgrid: { extension: '.TextGrid', many: false },
  vtt: { extension: '.vtt', many: false },
} as const;

/** The name of a label format. */
export type LabelFormat = keyof typeof LABEL_FORMATS;

/** Annotations as the text of a file. JSON also records the pipeline. */
export async function formatLabels(
  annotations: readonly Annotation[],
  format: LabelFormat,
  pipeline?: Spec,
): Promise<string> {
  if (!LABEL_FORMATS[format].many && annotations.length !== 1)
    throw new ConfigError(`A file in ${format} format holds exactly one recording.`);
  switch (format) {
    case 'rttm':
      return (await import('./rttm.js')).formatRttm(annotations);
    case 'json':
      return (await import('./json.js')).formatJson(annotations, pipeline);
    case 'tsv':
      return (await import('./table.js')).formatTable(annotations);
    case 'audacity':
      return (await import('./audacity.js')).formatAudacity(annotations[0]);
    case 'textgrid':
      return (await import('./textgrid.js')).formatTextGrid(annotations[0]);
    case 'vtt':
      return (await import('./vtt.js')).formatVtt(annotations[0]);
  }
}
