export { default } from './training/shard-task.js';
