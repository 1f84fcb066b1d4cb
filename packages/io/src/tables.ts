export { formatRows } from './labels/delimited.js';
export { readGroups } from './labels/groups.js';
