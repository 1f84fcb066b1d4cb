export { matmul } from '@diarist/core/assembly/matmul';
export { energy } from '@diarist/core/assembly/energy';
export { toFloats, mixDown } from './pcm';
export { scanRttm, groupRows } from './rttm';
