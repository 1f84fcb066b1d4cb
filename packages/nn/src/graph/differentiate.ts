import { add } from './arithmetic.js';
import { ancestry, type Value } from './value.js';

/**
 * Reverse-mode differentiation. Given the gradient of a loss for each of some outputs, it builds that loss's gradient
 * for each of the leaves that they depend on.
 */
export function differentiate(seeds: ReadonlyMap<Value, Value>, leaves: readonly Value[]): Map<Value, Value> {
  const order = ancestry([...seeds.keys()]);
  const varies = new Set(leaves);
  for (const value of order) if (value.inputs.some((part) => varies.has(part))) varies.add(value);

  const gradients = new Map(seeds);
  for (const value of order.reverse()) {
    const gradient = gradients.get(value);
    if (!gradient || !varies.has(value) || value.inputs.length === 0) continue;
    if (!value.rule) throw new TypeError(`${value.op} has no gradient, so it cannot follow a weight that is trained.`);
    const shares = value.rule(gradient, value);
    (value.sources ?? value.inputs).forEach((part, i) => {
      const [share, earlier] = [shares.at(i), gradients.get(part)];
      if (share && varies.has(part)) gradients.set(part, earlier ? add(earlier, share) : share);
    });
  }
  const wanted = new Set(leaves);
  return new Map([...gradients].filter(([value]) => wanted.has(value)));
}
