export { formatRows } from './labels/delimited.js';
export { readGroups } from './labels/groups.js';
export { readRecords } from './labels/records.js';
