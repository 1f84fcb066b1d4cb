import { describeNote, describeProtocol, type Report, type Values } from '@diarist/metrics';
import { printable, markdownTable, markdownText, plainTable, type Table } from '@diarist/io';
import { COLUMNS, scoreTable } from './columns.js';

export type ReportFormat = 'table' | 'json' | 'csv' | 'markdown';

/** A report as text. Every form states the protocol and the notes. */
export async function formatReport(report: Report, format: ReportFormat): Promise<string> {
  if (format === 'json') return `${JSON.stringify(report, undefined, 2)}\n`;
  if (format === 'csv') return (await import('./format-csv.js')).formatCsv(report);
  const [table, text] = format === 'markdown' ? [markdownTable, markdownText] : [plainTable, printable];
  const notes = report.notes.map((note) => `${text(describeNote(note))}\n`);
  const summary =
    format === 'table' && report.protocol.convention === 'md-eval' && 'der' in report.total
      ? [mdEvalSummary(report.total)]
      : [];
  return [
    `Protocol: ${describeProtocol(report)}.\n`,
    ...tables(report).map((rows) => table(rows)),
    ...notes,
    ...summary,
  ].join('\n');
}

function tables({ total, files, groups, intervals, comparison, protocol }: Report): Table[] {
  const level = `${100 * (protocol.resampling?.level ?? 0)} %`;
  const byScore = <T>(
    results: Readonly<Record<string, T>>,
    cells: (result: T, show: (value: number) => string, name: string) => string[],
  ) => Object.entries(results).map(([name, result]) => [COLUMNS[name][0], ...cells(result, COLUMNS[name][1], name)]);
  const all = [
    scoreTable('Recording', [...files.map((file) => [file.id, file] as const), ['TOTAL', total]]),
    groups?.length &&
      scoreTable(
        'Group',
        groups.map(({ group, ...values }) => [group ?? '(unmapped)', values]),
      ),
    intervals && [
      ['Score', 'Total', `${level} from`, 'to'],
      ...byScore(intervals, ({ low, high }, show, name) => [total[name], low, high].map(show)),
    ],
    comparison && [
      ['Score', 'System', 'Against', 'Difference', `${level} from`, 'to', 'p'],
      ...byScore(comparison, ({ score, baseline, difference, low, high, p }, show) => [
        ...[score, baseline, difference, low, high].map(show),
        p.toFixed(4),
      ]),
    ],
  ];
  return all.filter((rows) => Array.isArray(rows));
}

/** The lines of md-eval's output that recipes search for. */
function mdEvalSummary({
  der,
  reference,
  miss,
  falseAlarm,
  confusion,
  missRate,
  falseAlarmRate,
  confusionRate,
}: Values): string {
  const line = (name: string, time: number, rate?: number) => {
    const share = rate === undefined ? '' : ` (${(100 * rate).toFixed(1).padStart(5)} percent of scored speaker time)`;
    return `${name} TIME =${time.toFixed(2).padStart(10)} secs${share}\n`;
  };
  return (
    line('SCORED SPEAKER', reference) +
    line('MISSED SPEAKER', miss, missRate) +
    line('FALARM SPEAKER', falseAlarm, falseAlarmRate) +
    line(' SPEAKER ERROR', confusion, confusionRate) +
    ` OVERALL SPEAKER DIARIZATION ERROR = ${(100 * der).toFixed(2)} percent of scored speaker time  \`(ALL)\n`
  );
}
