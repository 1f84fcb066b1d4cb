export { runTask as default } from './batch-task.js';
