export { matmul } from '@diarist/core/assembly/matmul';
export { toFloats, mixDown, energy } from './pcm';
export { scanRttm, groupRows } from './rttm';
