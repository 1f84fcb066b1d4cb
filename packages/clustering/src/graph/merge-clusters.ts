import type { CountRange, SoftLink } from '@diarist/core';
import { groupsByMember, type Group } from '../groups.js';
import { weightOf, type Space } from '../standard/space.js';
import { presenceOf, turnTaking } from '../turn-taking.js';
import type { Sequence } from './sequence.js';

/** Among more than so many clusters, `certain` is up to this much lower for those that keep under half of their links. */
const [MANY, OPEN] = [20, 0.35];
/** Seconds of hints at which they count half. */
const HINT_PRIOR = 1;
/** A network often hears two voices as one, so that counts for this share of hearing them as two, and half of it for a cluster of so many seconds. */
const [AS_ONE, BRIEF] = [0.2, 20];

/** When two clusters are one. The stage's options describe each. */
export type Rule = Readonly<
  Record<'threshold' | 'doubt' | 'graph' | 'across' | 'certain' | 'crowding' | 'turns' | 'hints', number>
>;

/** What clusters are merged by. */
export interface Grounds {
  readonly space: Space;
  /** Pairs of rows that are neighbours, end to end. */
  readonly links: readonly number[];
  /** What a segmentation network heard of pairs of rows. */
  readonly softLinks?: readonly SoftLink[];
  readonly spans: Sequence['spans'];
  readonly count: CountRange;
}

/** Merges the pair that is furthest over its threshold until none is, within the bounds on the count. */
export function mergeClusters(
  given: readonly Group[],
  { space, links, softLinks = [], spans, count }: Grounds,
  rule: Rule,
): Group[] {
  const { floor, log, max, min, sqrt } = Math;
  const groups = [...given];
  const size = groups.length;
  const seconds = groups.map((group) => weightOf(space, group));
  // Both tables hold sums over pairs of members, which add up when two clusters merge.
  const alike = Float64Array.from(space.against(groups)(groups).data).map(
    (mean, at) => mean * seconds[at % size] * seconds[floor(at / size)],
  );
  const joined = countLinks(groups, links);
  const hinted = softLinks.flatMap(({ a, b }) => [a, b]);
  const heard = countLinks(groups, hinted, (i) => 2 * (softLinks[i].same + softLinks[i].apart));
  const apart = countLinks(groups, hinted, (i) => 2 * softLinks[i].apart);
  const degrees = groups.map((_, a) => joined.subarray(a * size, (a + 1) * size).reduce((sum, x) => sum + x));
  const presence = (a: number) => {
    const own = rule.across < Infinity ? groups[a] : [];
    return presenceOf(
      own.map((i) => spans[i].start - spans[0].start + 1e-4),
      own.map((i) => space.weights[i]),
    );
  };
  const left = [...groups.keys()];
  const presences = left.map(presence);

  const marginOf = (a: number, b: number) => {
    const cosine = alike[a * size + b] / sqrt(alike[a * size + a] * alike[b * size + b] + 1e-30);
    // Every pair starts with half a link.
    const prior = left.length / 2;
    const share = (joined[a * size + b] + 0.5) * (1 / (degrees[a] + prior) + 1 / (degrees[b] + prior));
    const near = rule.doubt * (1 / (seconds[a] + 1) + 1 / (seconds[b] + 1)) + rule.graph * log(share) - rule.threshold;
    // One voice in many pieces spreads its links thinly, but then each piece also keeps few of them.
    const kept = max(joined[a * size + a] / (degrees[a] + 1), joined[b * size + b] / (degrees[b] + 1));
    const open = left.length > MANY && degrees[a] * degrees[b] > 0 ? OPEN * max(0, 1 - 2 * kept) : 0;
    // The more clusters there are, the more are alike by chance.
    const far = -rule.across - rule.crowding * log(left.length);
    const parted = (apart[a * size + b] - heard[a * size + b] / 2) / (heard[a * size + b] + HINT_PRIOR);
    return (
      cosine -
      rule.hints * max(parted, (AS_ONE * parted) / (1 + min(seconds[a], seconds[b]) / BRIEF)) +
      max(near, open - rule.certain, far > near ? far - rule.turns * turnTaking(presences[a], presences[b]) : near)
    );
  };
  const partnerOf = (a: number) => {
    let best = { a, b: a, margin: -Infinity };
    for (const b of left) {
      const margin = a === b ? -Infinity : marginOf(a, b);
      if (margin > best.margin || best.b === a) best = { a, b, margin };
    }
    return best;
  };

  // A merge moves the other pairs' margins a little, so all are renewed before stopping, and when the count has fallen by a tenth.
  let [pairs, renewed] = [left.map(partnerOf), left.length];
  while (left.length > max(1, count.min)) {
    const { a, b, margin } = pairs.reduce((best, pair) => (pair.margin > best.margin ? pair : best));
    const isFresh = renewed === left.length;
    if (margin < 0 && isFresh && left.length <= count.max) break;
    if (margin >= 0 || isFresh) {
      for (const table of [alike, joined, heard, apart]) {
        for (let k = 0; k < size; k++) table[a * size + k] += table[b * size + k];
        for (let k = 0; k < size; k++) table[k * size + a] += table[k * size + b];
      }
      groups[a] = groups[a].concat(groups[b]);
      seconds[a] += seconds[b];
      degrees[a] += degrees[b];
      presences[a] = presence(a);
      left.splice(left.indexOf(b), 1);
    }
    const isTouched = (pair: (typeof pairs)[number]) => pair.a === a || pair.b === a || pair.b === b;
    if (margin < 0 || left.length < 0.9 * renewed) [pairs, renewed] = [left.map(partnerOf), left.length];
    else pairs = pairs.filter((pair) => pair.a !== b).map((pair) => (isTouched(pair) ? partnerOf(pair.a) : pair));
  }
  return left.map((a) => groups[a]);
}

/** A square table of the links between each two groups, in which a link counts half each way. */
function countLinks(
  groups: readonly Group[],
  links: readonly number[],
  weight: (link: number) => number = () => 1,
): Float64Array {
  const table = new Float64Array(groups.length ** 2);
  const groupOf = groupsByMember(groups);
  for (let at = 0; at < links.length; at += 2) {
    const [a, b] = [groupOf.get(links[at]), groupOf.get(links[at + 1])];
    if (a === undefined || b === undefined) continue;
    table[a * groups.length + b] += weight(at / 2) / 2;
    table[b * groups.length + a] += weight(at / 2) / 2;
  }
  return table;
}
