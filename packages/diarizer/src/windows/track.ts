/** One label's activity over a stretch of a recording's frames. Outside its tracks a label is silent. */
export interface Track {
  readonly label: number;
  readonly first: number;
  readonly activity: Float32Array;
}

/** Replaces each activity by a function of it, of its rank in its frame, where the highest is 0, and of that frame. */
export function rewriteByRank(
  tracks: readonly Track[],
  rewrite: (activity: number, rank: number, frame: number) => number,
): void {
  const waiting = tracks.toSorted((a, b) => b.first - a.first);
  const endOf = ({ first, activity }: Track) => first + activity.length;
  let open: Track[] = [];
  for (let t = 0; open.length + waiting.length > 0;) {
    while (waiting.at(-1)?.first === t) open.push(...waiting.splice(-1));
    // Until then the same tracks are open.
    const change = Math.min(waiting.at(-1)?.first ?? Infinity, ...open.map(endOf));
    for (; t < change; t++) {
      // They are nearly in order from the frame before.
      for (let i = 1; i < open.length; i++) {
        const track = open[i];
        let j = i;
        for (; j > 0 && open[j - 1].activity[t - open[j - 1].first] < track.activity[t - track.first]; j--)
          open[j] = open[j - 1];
        open[j] = track;
      }
      for (let rank = 0; rank < open.length; rank++) {
        const { first, activity } = open[rank];
        activity[t - first] = rewrite(activity[t - first], rank, t);
      }
    }
    open = open.filter((track) => endOf(track) > change);
  }
}
