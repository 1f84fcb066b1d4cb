import type { PackedAnnotation } from '@diarist/core';
import { RECORD_TYPE } from './formats/rttm-record.js';
import { scanRttm } from './formats/scan-rttm.js';
import type { Source } from './source.js';
import type { Transcript } from './transcript.js';

/** How one format is known and read. */
export interface LabelReader {
  /** The names that its files have. */
  readonly names: RegExp;
  /** Whether a file is of this format, by its first line that is no comment, its first 8 KiB, and whether it has such a name. */
  claims(first: string, head: string, isNamed: boolean): boolean;
  /** The largest file, in MiB. Reading it must fit in Node's heap of 4 GB. */
  readonly mebibytes: number;
  /** Whether a file without turns is empty, as it has no header. */
  readonly mayBeEmpty?: boolean;
  /** Loads the reader's code, and reads. */
  read(source: Source): Promise<(Transcript | PackedAnnotation)[]>;
}

const isJson = (first: string) => /^(\{|\[\s*([{\]]|$))/.test(first);

/** The formats that can be read. The first that claims a file reads it. */
export const LABEL_READERS: Readonly<Record<string, LabelReader>> = {
  rttm: {
    names: /\.rttm$/i,
    // A table's header, or its first label, may begin with "speaker" too.
    claims: (first, _, isNamed) =>
      RECORD_TYPE.test(first) && (isNamed || /<NA>|^[A-Z_/-]+\s+\S+\s+\S+(\s+[\d.]+){2}(\s+\S+){3}/.test(first)),
    mebibytes: 500,
    mayBeEmpty: true,
    read: ({ text, name }) => Promise.resolve(scanRttm(text, name)),
  },
  vtt: {
    names: /\.vtt$/i,
    claims: (first) => first.startsWith('WEBVTT'),
    mebibytes: 32,
    read: async (source) => (await import('./formats/read-cues.js')).parseCues(source),
  },
  textgrid: {
    names: /\.textgrid$/i,
    claims: (first, _, isNamed) => /ooTextFile|^"Praat chronological/.test(first) || (isNamed && first.includes('"')),
    mebibytes: 500,
    read: async (source) => (await import('./formats/textgrid.js')).parseTextGrid(source),
  },
  eaf: {
    names: /\.eaf$/i,
    claims: (first) => /^<[?!A-Z]/.test(first),
    mebibytes: 64,
    read: async (source) => (await import('./formats/read-eaf.js')).parseEaf(source),
  },
  json: {
    names: /\.json$/i,
    claims: (first, head) =>
      isJson(first) && /^\{\s*"version"\s*:\s*"?\d+"?\s*[,}]|"recordings"\s*:\s*\[/.test(head.trim()),
    mebibytes: 500,
    read: async (source) => (await import('./formats/json.js')).parseJson(source),
  },
  lhotse: {
    names: /\.jsonl$/i,
    claims: (first, head) => isJson(first) && /"(recording_id|supervisions)"\s*:/.test(head),
    mebibytes: 256,
    read: async (source) => (await import('./formats/lhotse.js')).parseLhotse(source),
  },
  seglst: {
    names: /\.jsonl?$/i,
    // A list, or an object on each line.
    claims: (first, head) => isJson(first) && (/^\[|^[^[]*\}\s*$/.test(first) || /^.*\}\s*[\r\n]\{/.test(head)),
    mebibytes: 128,
    read: async (source) => (await import('./formats/seglst.js')).parseSegLst(source),
  },
  whisper: {
    names: /\.json$/i,
    claims: (first, _, isNamed) => isJson(first) || (isNamed && !RECORD_TYPE.test(first)),
    mebibytes: 128,
    read: async (source) => (await import('./formats/whisper.js')).parseWhisper(source),
  },
  chat: {
    names: /\.cha$/i,
    claims: (first) => /^@(UTF8|Begin|Font|PID|Window|Languages|Participants)/.test(first),
    mebibytes: 64,
    read: async (source) => (await import('./formats/chat.js')).parseChat(source),
  },
  srt: {
    names: /\.srt$/i,
    claims: (_, head) => /^[ \t]*\d+:[\d:.,]+ ?-->/m.test(head),
    mebibytes: 32,
    mayBeEmpty: true,
    read: async (source) => (await import('./formats/read-cues.js')).parseCues(source),
  },
  kaldi: {
    names: /(^|[\\/])segments$/,
    claims: (first, _, isNamed) => isNamed && /^\S+\s+\S+\s+[\d.]+\s+-?[\d.]+(\s+\d+)?\s*$/.test(first),
    mebibytes: 256,
    read: async (source) => (await import('./formats/kaldi.js')).parseKaldi(source),
  },
  stm: {
    names: /\.stm$/i,
    claims: (first, _, isNamed) => isNamed || /^[^\s,;]+ +\w +(?!\d*\.\d)\S+ +[\d.]+ +[\d.]+( |$)/.test(first),
    mebibytes: 128,
    mayBeEmpty: true,
    read: async (source) => (await import('./formats/nist.js')).parseStm(source),
  },
  ctm: {
    names: /\.ctm$/i,
    claims: (first, _, isNamed) => isNamed || /^[^\s,;]+ +\w +\d*\.\d+ +[\d.]+ +\S+( |$)/.test(first),
    mebibytes: 128,
    mayBeEmpty: true,
    read: async (source) => (await import('./formats/nist.js')).parseCtm(source),
  },
  raven: {
    names: /\.selections?(\.table)?\.txt$/i,
    claims: (_, head) => /(^|[\t,;])"?Selection"? *([\t,;]|$)/im.test(head) && /Begin Time \(s\)/i.test(head),
    mebibytes: 128,
    read: async (source) => (await import('./formats/raven.js')).parseRaven(source),
  },
  audacity: {
    names: /\.(txt|lab|aud)$/i,
    claims: (first) =>
      /^[-+]?[\d.][\d.,e+-]*\s+[-+]?[\d.][\d.,e+-]*(\s|$)/i.test(first) && first.trim().split('\t').length <= 3,
    mebibytes: 128,
    mayBeEmpty: true,
    read: async (source) => (await import('./formats/audacity.js')).parseAudacity(source),
  },
  table: {
    names: /\.([tc]sv|ann)$/i,
    claims: (_, __, isNamed) => isNamed,
    mebibytes: 256,
    read: async (source) => (await import('./formats/table.js')).parseTable(source),
  },
};

/** Whether a path has the name of a label file of some format. */
export function hasLabelName(path: string): boolean {
  return Object.values(LABEL_READERS).some(({ names }) => names.test(path.replace(/\.gz$/i, '')));
}
