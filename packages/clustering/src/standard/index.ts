export { ahc } from './ahc.js';
export { pyannoteAhc, roundToEven } from './pyannote-ahc.js';
export { MOST_PLDA_MEBIBYTES, readArk, readNpy } from './read-arrays.js';
export { spectral } from './spectral.js';
export { defineVbx, vbx } from './vbx.js';
export { definePyannoteVbx } from './pyannote-vbx.js';
