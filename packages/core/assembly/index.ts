export { matmul } from './matmul';
