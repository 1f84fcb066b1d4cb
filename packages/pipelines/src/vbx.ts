import { definePyannoteVbx, defineVbx, MOST_PLDA_MEBIBYTES } from '@diarist/clustering';
import { fileError, readLimited } from '@diarist/io';

function read(path: string): Uint8Array {
  try {
    return readLimited(path, MOST_PLDA_MEBIBYTES);
  } catch (error) {
    throw fileError(path, error);
  }
}

/** VBx, with the PLDA in some files or else the embedding's own. */
export const vbx = defineVbx(read);

/** The same as pyannote.audio 4 runs it. */
export const pyannoteVbx = definePyannoteVbx(read);
