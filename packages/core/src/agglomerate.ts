import type { Tensor } from './tensor.js';

/** One step of agglomeration. A cluster is named by its lowest member, so `kept` is less than `absorbed`. */
export interface Merge {
  readonly kept: number;
  readonly absorbed: number;
  readonly distance: number;
}

/** How the distance between clusters follows from those between their members. */
export interface AgglomerateOptions {
  /** `ward` takes squared distances, and returns them. */
  readonly linkage: 'average' | 'ward';
  /** How much each item counts. By default all count alike. */
  readonly weights?: ArrayLike<number>;
}

/**
 * Merges the two nearest clusters until one is left, and returns the merges from the nearest up. It takes quadratic
 * time, by following chains of nearest neighbours, and uses up the symmetric matrix of finite distances that it is given.
 */
export function agglomerate({ data, shape: [count] }: Tensor, { linkage, weights }: AgglomerateOptions): Merge[] {
  const size = weights ? Float64Array.from(weights) : new Float64Array(count).fill(1);
  const active = new Int32Array(count).map((_, i) => i);
  // Rounding must not put a merge before one that it builds on.
  const height = new Float64Array(count).fill(-Infinity);
  const chain: number[] = [];
  const merges: Merge[] = [];
  for (let i = 0; i < count; i++) data[i * count + i] = Infinity;

  for (let left = count; left > 1;) {
    if (chain.length === 0) chain.push(active[0]);
    const last = chain[chain.length - 1];
    const before = chain.at(-2);
    const nearest = nearestOf(data.subarray(last * count), active, left, before ?? active[0]);
    if (nearest !== before) {
      chain.push(nearest);
      continue;
    }
    chain.length -= 2;
    const [kept, absorbed] = last < nearest ? [last, nearest] : [nearest, last];
    height[kept] = Math.max(height[kept], height[absorbed], data[kept * count + absorbed]);
    merges.push({ kept, absorbed, distance: height[kept] });
    const place = active.indexOf(absorbed);
    active.copyWithin(place, place + 1, left--);
    joinRows(data, size, active.subarray(0, left), kept, absorbed, linkage === 'ward');
  }
  return merges.sort((a, b) => a.distance - b.distance);
}

/** Ties go to `preferred`, which ends a chain. */
function nearestOf(distances: Float32Array, active: Int32Array, left: number, preferred: number): number {
  let nearest = preferred;
  let least = distances[preferred];
  for (let i = 0; i < left; i++) if (distances[active[i]] < least) least = distances[(nearest = active[i])];
  return nearest;
}

/** The Lance-Williams update. */
function joinRows(data: Float32Array, size: Float64Array, active: Int32Array, a: number, b: number, ward: boolean) {
  const count = size.length;
  const between = data[a * count + b];
  const [sizeA, sizeB] = [size[a], size[b]];
  for (let i = 0; i < active.length; i++) {
    const other = active[i];
    if (other === a) continue;
    const extra = ward ? size[other] : 0;
    const sum = (sizeA + extra) * data[a * count + other] + (sizeB + extra) * data[b * count + other] - extra * between;
    data[a * count + other] = data[other * count + a] = sum / (sizeA + sizeB + extra);
  }
  size[a] += sizeB;
}

/** Each item's cluster, numbered from 0 by first appearance, when merging stops at a number of clusters. */
export function cutTree(merges: readonly Merge[], clusters: number): Int32Array {
  const count = merges.length + 1;
  const parent = new Int32Array(count).map((_, i) => i);
  for (const { kept, absorbed } of merges.slice(0, Math.max(0, count - clusters))) parent[absorbed] = kept;
  const labels = new Int32Array(count);
  for (let i = 0, next = 0; i < count; i++) labels[i] = parent[i] === i ? next++ : labels[parent[i]];
  return labels;
}
