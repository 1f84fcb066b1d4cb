export { logMel } from './spectral/log-mel.js';
export { mfcc } from './spectral/mfcc.js';
export { spectraKind, spectrum } from './spectral/spectrum.js';
export { levelVoicing } from './speech/level-voicing.js';
