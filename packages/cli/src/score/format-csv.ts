import { formatRows } from '@diarist/io/tables';
import { describeProtocol, type Report, type Values } from '@diarist/metrics';

/** One table: `row` says what each row is, and each has the protocol, so that it survives being pasted elsewhere. */
export function formatCsv(report: Report): string {
  const { total, files, notes, groups = [], intervals, comparison } = report;
  const keys = [...new Set([total, ...groups].flatMap((values) => Object.keys(values)))].filter(
    (key) => key !== 'group',
  );
  const protocol = describeProtocol(report);
  const row = (kind: string, id: string, values: Values = {}, note = '') => [
    id,
    kind,
    ...keys.map((key) => values[key]),
    note,
    protocol,
  ];
  const statistics = <T extends object>(kind: string, results: Readonly<Record<string, T>> = {}) => {
    const entries = Object.entries(results);
    const fields = Object.keys(entries.at(0)?.[1] ?? {}) as (keyof T & string)[];
    return fields.map((field) =>
      row(kind, field, Object.fromEntries(entries.map(([name, result]) => [name, result[field] as number]))),
    );
  };
  return formatRows([
    ['id', 'row', ...keys, 'note', 'protocol'],
    ...files.map((file) => row('recording', file.id, file)),
    row('total', 'TOTAL', total),
    ...groups.map(({ group, ...values }) => row('group', group ?? '(unmapped)', values)),
    ...statistics('interval', intervals),
    ...statistics('comparison', comparison),
    ...notes.flatMap(({ message, ids }) => ids.map((id) => row('note', id, {}, message))),
  ]);
}
