import { readBytes } from './file-bytes.js';

/** The container that a file's first bytes announce, and where it begins after any ID3 tags. */
export function sniff(path: string): { container?: 'wav' | 'flac' | 'ogg' | 'mpeg' | 'other'; start: number } {
  for (let start = 0; ;) {
    const bytes = readBytes(path, start, 12);
    const head = bytes.toString('latin1');
    if (head.startsWith('ID3') && bytes.length >= 10) {
      start += 10 + bytes.subarray(6, 10).reduce((size, byte) => size * 128 + (byte & 127), 0);
      continue;
    }
    if (start === 0 && /^(RIFF|RF64|BW64)....WAVE/s.test(head)) return { container: 'wav', start };
    if (start === 0 && head.startsWith('OggS')) return { container: 'ogg', start };
    if (head.startsWith('fLaC')) return { container: 'flac', start };
    if (start > 0 || (bytes[0] === 0xff && (bytes[1] & 0xe6) === 0xe2)) return { container: 'mpeg', start };
    const other =
      /^(....ftyp(M4[AB]|mp4|isom|qt|3gp)|.E\xdf\xa3|FORM....AIF|RIF[FX]....(AVI|WAVE)|NIST_1A|caff|riff|#!AMR|\.snd)/s;
    return { container: other.test(head) ? 'other' : undefined, start };
  }
}
