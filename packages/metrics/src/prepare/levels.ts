import { toTimeline, type Seconds, type Segment, type Timeline } from '@diarist/core';

/** Calls `visit` for each stretch, in order, in which the segments of `plus` do not number the same as those of `minus`. */
export function sweep(plus: readonly Segment[], minus: readonly Segment[], visit: (start: Seconds, end: Seconds, level: number) => void): void {
  const count = plus.length + minus.length;
  const ups = new Float64Array(count + 1);
  const downs = new Float64Array(count + 1);
  for (let i = 0; i < plus.length; i++) {
    ups[i] = plus[i].start;
    downs[i] = plus[i].end;
  }
  for (let i = 0; i < minus.length; i++) {
    ups[plus.length + i] = minus[i].end;
    downs[plus.length + i] = minus[i].start;
  }
  ups[count] = downs[count] = Infinity;
  ups.sort();
  downs.sort();
  for (let up = 0, down = 0, last = 0; up + down < 2 * count; ) {
    const rises = ups[up] < downs[down] || down === count;
    const time = rises ? ups[up] : downs[down];
    if (up !== down && time > last) visit(last, time, up - down);
    if (rises) up++;
    else down++;
    last = time;
  }
}

/** The times that at least `depth` of the segments cover. */
export function coveredBy(segments: readonly Segment[], depth: number): Timeline {
  const stretches: Segment[] = [];
  sweep(segments, [], (start, end, level) => level >= depth && stretches.push({ start, end }));
  return toTimeline(stretches);
}
