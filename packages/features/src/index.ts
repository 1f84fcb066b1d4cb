export { dcaseMel } from './front-ends/dcase-mel.js';
export { beatsFbank, KALDI_FRAMES, kaldiFbank } from './front-ends/kaldi-fbank.js';
export { whisperMel } from './front-ends/whisper-mel.js';
export { sceneMel } from './scene/scene-mel.js';
export { logMel } from './spectral/log-mel.js';
export { mfcc } from './spectral/mfcc.js';
export { spectraKind, spectrum } from './spectral/spectrum.js';
export { energy, ENERGY_RULE, loudBlocks } from './speech/energy.js';
export { levelVoicing } from './speech/level-voicing.js';
