import type { Context, CountRange, LabelledSegment, StageFunction } from '@diarist/core';
import type { HeardWindow } from '../windows/listen.js';
import { stitchByRank } from '../windows/stitch.js';
import type { Track } from '../windows/track.js';
import { soundingChannels } from './channels.js';
import type { Grouping, LinkInput } from './link-kind.js';

/** How to get from windows to segments. */
export interface Labelling {
  readonly link: StageFunction<LinkInput, Grouping>;
  readonly threshold: number;
  readonly count: CountRange;
  readonly toSegments: (tracks: readonly Track[]) => LabelledSegment[];
}

/** A group may be outvoted in every frame, and so give no label. More groups are then tried, up to this many times. */
const MOST_TRIES = 20;

/** Links the windows' channels into labels, as many as are asked for if there can be. It gives each channel's label too. */
export async function labelWindows(
  windows: readonly HeardWindow[],
  { link, threshold, count, toSegments }: Labelling,
  context: Context,
) {
  const channels = soundingChannels(windows, threshold);
  const grouping = await context.call(link, { windows, channels });
  const attempt = (groups: number) => {
    const labels = grouping.cut(groups);
    const links = windows.map(({ activities }) => new Int32Array(activities.shape[1]).fill(-1));
    channels.forEach(({ window, index }, i) => (links[window][index] = labels[i]));
    const segments = toSegments(stitchByRank(windows, links));
    return { channels, labels, segments, groups, found: new Set(segments.map(({ label }) => label)).size };
  };

  let best = attempt(Math.max(count.min, Math.min(count.max, grouping.count)));
  for (
    let tries = 0, last = best;
    tries < MOST_TRIES && best.found < count.min && last.groups < channels.length;
    tries++
  ) {
    last = attempt(last.groups + Math.max(1, count.min - last.found));
    if (last.found > best.found && last.found <= count.max) best = last;
  }
  return best;
}
