/** Rows of cells; the first is the header. */
export type Table = readonly (readonly string[])[];

/** Aligned columns. The first `left` are aligned left, and the others right. */
export function plainTable(rows: Table, left = 1): string {
  const widths = rows[0].map((_, column) => rows.reduce((width, row) => Math.max(width, row[column].length), 0));
  const line = (row: readonly string[]) =>
    row.map((cell, i) => (i < left ? cell.padEnd(widths[i]) : cell.padStart(widths[i])));
  return printable(rows.map((row) => `${line(row).join('  ').trimEnd()}\n`).join(''));
}

/** The same in Markdown, where every cell stays text. */
export function markdownTable([header, ...rows]: Table, left = 1): string {
  const line = (cells: readonly string[]) => `| ${cells.join(' | ')} |\n`;
  const rule = header.map((_, i) => (i < left ? '---' : '---:'));
  return line(header.map(markdownText)) + line(rule) + rows.map((row) => line(row.map(markdownText))).join('');
}

/** Text that Markdown shows as it is. */
export function markdownText(text: string): string {
  return text
    .replace(/[\\`*[\]|~$]|\b_|_\b/g, '\\$&')
    .replace(/[&<>\n]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** The same as a LaTeX `tabular`, with the rules of booktabs. */
export function latexTable([header, ...rows]: Table, left = 1): string {
  const line = (cells: readonly string[]) => `${cells.map(latexText).join(' & ')} \\\\\n`;
  const columns = header.map((_, i) => (i < left ? 'l' : 'r')).join('');
  return `\\begin{tabular}{${columns}}\n\\toprule\n${line(header)}\\midrule\n${rows.map(line).join('')}\\bottomrule\n\\end{tabular}\n`;
}

const LATEX_WORDS: Partial<Record<string, string>> = {
  '\\': 'textbackslash',
  '~': 'textasciitilde',
  '^': 'textasciicircum',
  '<': 'textless',
  '>': 'textgreater',
  '|': 'textbar',
};

function latexText(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .replace(/[\\~^<>|&%$#_{}]/g, (sign) => (LATEX_WORDS[sign] ? `\\${LATEX_WORDS[sign]}{}` : `\\${sign}`))
    .replace(/^[[*]/, '{}$&');
}

/** Text from a file, without the control characters that a terminal would obey. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n]/gu, '\uFFFD');
}
