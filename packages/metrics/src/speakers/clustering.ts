import type { Timeline } from '@diarist/core';
import type { Metric, Values } from '../metric.js';
import { toTurns } from '../rows/rows.js';
import type { Sides } from '../rows/side.js';
import { inFrames } from './in-frames.js';

/**
 * dscore's measures of agreement between two clusterings of time. A class is a set of speakers, so silence and each
 * kind of overlap are classes too, and no two recordings share one. Entropies are in bits.
 */
export const clustering: Metric = {
  headlines: ['bCubedF1', 'nmi'],
  measure: (pair) => sumCells(contingency(inFrames(pair))),
  summarize(sums) {
    const { total, rows, columns } = sums;
    const mean = (sum: number) => (total > 0 ? sum / total : 1);
    const entropy = (sum: number) => (total > 0 ? Math.max(0, Math.log2(total) - sum / total) : 0);
    const tau = (predicted: number, squares: number, classes: number) =>
      classes > 1 ? (mean(predicted) - squares / total ** 2) / (1 - squares / total ** 2) : 1;
    const [precision, recall] = [mean(sums.overColumn), mean(sums.overRow)];
    const [joint, reference, hypothesis] = [sums.cellLogs, sums.rowLogs, sums.columnLogs].map(entropy);
    const split = rows > 1 && columns > 1;
    const information = split ? Math.max(0, reference + hypothesis - joint) : 0;
    return {
      bCubedPrecision: precision,
      bCubedRecall: recall,
      bCubedF1: (2 * precision * recall) / (precision + recall),
      tauReferenceHypothesis: tau(sums.overRow, sums.columnSquares, columns),
      tauHypothesisReference: tau(sums.overColumn, sums.rowSquares, rows),
      referenceGivenHypothesis: Math.max(0, joint - hypothesis),
      hypothesisGivenReference: Math.max(0, joint - reference),
      mutualInformation: information,
      nmi: split ? Math.min(1, information / Math.sqrt(reference * hypothesis)) : Number(rows === columns),
    };
  },
};

/** For each set of reference speakers, and each set of hypothesis speakers, their time together. */
type Table = Map<string, Map<string, number>>;

function contingency({ reference, hypothesis, region }: Sides & { region: Timeline }): Table {
  const events = [
    toTurns(reference.rows),
    toTurns(hypothesis.rows),
    region.map((segment) => ({ ...segment, label: 0 })),
  ]
    .flatMap((turns, side) =>
      turns.flatMap(({ start, end, label }) => [
        { time: start, side, label },
        { time: end, side, label },
      ]),
    )
    .sort((a, b) => a.time - b.time);
  const active: number[][] = [[], [], []];
  const table: Table = new Map();
  let last = 0;
  for (const { time, side, label } of events) {
    if (time > last && active[2].length > 0) {
      const [row, column] = [active[0].join(), active[1].join()];
      const cells = table.get(row) ?? new Map<string, number>();
      table.set(row, cells.set(column, (cells.get(column) ?? 0) + time - last));
    }
    last = time;
    // A label's turns do not overlap, so each of its events turns it on or off.
    const place = active[side].findLastIndex((other) => other <= label);
    if (active[side][place] === label) active[side].splice(place, 1);
    else active[side].splice(place + 1, 0, label);
  }
  return table;
}

function sumCells(table: Table): Values {
  const sums = {
    total: 0,
    overRow: 0,
    overColumn: 0,
    cellLogs: 0,
    rowLogs: 0,
    columnLogs: 0,
    rowSquares: 0,
    columnSquares: 0,
  };
  const columns = new Map<string, number>();
  for (const cells of table.values())
    for (const [column, time] of cells) columns.set(column, (columns.get(column) ?? 0) + time);
  for (const time of columns.values()) {
    sums.total += time;
    sums.columnLogs += time * Math.log2(time);
    sums.columnSquares += time * time;
  }
  for (const cells of table.values()) {
    const row = [...cells.values()].reduce((a, b) => a + b);
    sums.rowLogs += row * Math.log2(row);
    sums.rowSquares += row * row;
    for (const [column, time] of cells) {
      sums.overRow += (time * time) / row;
      sums.overColumn += (time * time) / (columns.get(column) ?? time);
      sums.cellLogs += time * Math.log2(time);
    }
  }
  return { ...sums, rows: table.size, columns: columns.size };
}
