import type { Shape } from '../graph/value.js';
import type { Call } from './link.js';
import { broadcast, dense, fixed, mergeAxes, reshaped, type View } from './view.js';

/** The operators of `assembly/map.ts`, in its order. */
export const OPERATIONS = ['Identity', 'Add', 'Sub', 'Mul', 'Div', 'Relu', 'Sqrt', 'Sigmoid'];

/** Adds the calls that apply an operator to each element, with broadcasting. It gives `to`. */
export function map(calls: Call[], op: string, to: View, a: View, b = a): View {
  const views = [to, broadcast(a, to.shape), broadcast(b, to.shape)];
  const single = { length: 1, strides: [0, 0, 0] };
  const outer = mergeAxes(views);
  const columns = outer.pop() ?? single;
  // Each further axis multiplies the calls, so the kernel walks the longest.
  const rows = outer.sort((x, y) => x.length - y.length).pop() ?? single;
  let starts = [views.map(({ offset }) => offset)];
  for (const { length, strides } of outer)
    starts = starts.flatMap((start) => Array.from({ length }, (_, n) => start.map((at, i) => at + n * strides[i])));
  for (const start of starts) {
    const matrices = views.flatMap((view, i) => [
      { ...view, offset: start[i] },
      4 * rows.strides[i],
      4 * columns.strides[i],
    ]);
    calls.push(['map', OPERATIONS.indexOf(op), rows.length, columns.length, ...matrices]);
  }
  return to;
}

/** Adds the calls that set every element. It gives `to`. */
export function fill(calls: Call[], to: View, value: number): View {
  return map(calls, 'Identity', to, fixed(Float32Array.of(value), []));
}

/** The same elements in another shape, copied only if they must be. With `inOrder`, they also lie side by side. */
export function rearrange(calls: Call[], view: View, shape: Shape, inOrder = false): View {
  const same = reshaped(view, shape);
  if (same && (!inOrder || mergeAxes([same]).every(({ strides }, i) => i === 0 && strides[0] === 1))) return same;
  return dense(shape, map(calls, 'Identity', dense(view.shape), view).block);
}
