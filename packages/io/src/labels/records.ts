import { readText } from '../files/read-text.js';
import { parseRows } from './delimited.js';

/** The rows of a table with a header, each by its columns' names in lower case. Tabs, semicolons or commas part them. */
export function readRecords(path: string): Partial<Record<string, string>>[] {
  const text = readText(path);
  const delimiter = ['\t', ';'].find((mark) => /\S.*/.exec(text)?.[0].includes(mark)) ?? ',';
  const [header = [], ...rows] = parseRows(text, path, delimiter).rows.filter((row) => row.some(Boolean));
  return rows.map((row) => Object.fromEntries(header.map((name, i) => [name.toLowerCase(), row.at(i)])));
}
