import type { Kind } from '@diarist/core';
import type { HeardWindow } from '../windows/listen.js';
import type { Channel } from './channels.js';

/** The channels of a recording's windows, to be grouped by what they hold. */
export interface LinkInput {
  readonly windows: readonly HeardWindow[];
  readonly channels: readonly Channel[];
}

/** Ways to group channels, from each on its own to all in one. */
export interface Grouping {
  /** The number of groups that the data suggest. */
  readonly count: number;
  /** Each channel's group, when there are to be so many. Two channels of one window share a group only if they must. */
  cut(count: number): Int32Array;
}

/** Stages that say which channels of different windows hold the same sound or speaker. */
export const channelLinkKind: Kind<LinkInput, Grouping> = {
  name: 'channel-link',
  description: "The windows' channels to groups across the recording",
  check: (grouping, { channels }) =>
    Number.isInteger(grouping.count) && grouping.cut(grouping.count).length === channels.length
      ? undefined
      : 'no count, or a cut that is not one group for each channel',
};
