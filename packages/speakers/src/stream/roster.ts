import { concatenate, multiply, row, type Seconds, type Segment } from '@diarist/core';
import { IN_OVERLAP, type voiceSpace } from '../segments/voice-space.js';
import { endlessCosine, type VoiceSum } from '../voices/voice-sums.js';

/** A voice of a stream. One that has lost all its frames stays, so that its label can be used again. */
export interface Speaker {
  /** Tells it from all the others that there have been. */
  readonly id: number;
  /** The seconds of speech that are held to be its own, and the sum of their frames times their seconds. */
  seconds: Seconds;
  readonly frames: Float64Array;
  /** That sum in the stream's space, and the part of it that is the embedding. */
  readonly point: Float32Array;
  readonly voice: Float32Array;
  /** How long it has been printed for, and when last. */
  printed: Seconds;
  latest?: Segment;
}

/** A frame of speech. */
export interface Moment {
  readonly index: number;
  readonly frame: Float32Array;
  readonly isSolo: boolean;
  /** The frame in the stream's space. It is kept up to date only while it is recent. */
  point: Float32Array;
  /** Whose it is now held to be, and for whom it was printed. */
  speaker?: Speaker;
  shown?: Speaker;
}

export type Space = ReturnType<typeof voiceSpace>;

/** The most voices that are remembered. */
const MOST = 200;
/** A label that was printed for less than this, and whose frames were then all found to be others', is free for a new voice. */
const FLEETING: Seconds = 5;
/** The mean embedding of this much speech is half voice and half chance. */
const HALF_CHANCE: Seconds = 0.8;

/** The cosine that two voices would have with endless speech: about 0.95 for one voice, and 0.5 for two in one room. */
export const likeness = endlessCosine(HALF_CHANCE);

/** What the error of a likeness is in proportion to. Some of it stays however much there is, since sentences differ. */
export const doubtOf = (a: VoiceSum, b: VoiceSum) => Math.sqrt(1 / a.seconds + 1 / b.seconds + 0.5);

export function addTo(sum: Float32Array | Float64Array, values: ArrayLike<number>, factor: number): void {
  for (let d = 0; d < sum.length; d++) sum[d] += factor * values[d];
}

/** The voices of a stream, and the frames that are remembered of them. */
export class Roster {
  readonly speakers: Speaker[] = [];
  /** Both in order of time. The recent frames may still change their speaker at any tick, and the older only by clustering. */
  older: Moment[] = [];
  recent: Moment[] = [];
  private made = 0;

  constructor(
    public space: Space,
    readonly step: Seconds,
    private readonly most: number,
  ) {}

  get width(): number {
    return this.space.centre.length;
  }

  /** The width of the embedding. */
  get invariant(): number {
    return this.space.invariant ?? this.width;
  }

  /** The speakers who have frames. */
  get present(): Speaker[] {
    return this.speakers.filter(({ seconds }) => seconds > 0);
  }

  /** Frames in the stream's space. */
  project(frames: readonly ArrayLike<number>[]): Float32Array[] {
    const matrix = { data: concatenate(Float32Array, frames), shape: [frames.length, this.width] };
    const points = multiply(matrix, this.space.transform, { centre: this.space.centre, into: matrix.data });
    return frames.map((_, i) => row(points, i));
  }

  /** Works out the points anew, after a change of the space or of older frames' speakers. */
  renew(): void {
    const { present, recent } = this;
    const means = present.map(({ frames, seconds }) => frames.map((x) => x / seconds));
    this.project(means).forEach((mean, i) => {
      addTo(present[i].point.fill(0), mean, present[i].seconds);
    });
    this.project(recent.map(({ frame }) => frame)).forEach((point, i) => (recent[i].point = point));
  }

  /** Gives a frame to a speaker, or to nobody. */
  move(moment: Moment, to: Speaker | undefined): void {
    const { frame, point, isSolo, speaker: from } = moment;
    if (from === to) return;
    const seconds = (isSolo ? 1 : IN_OVERLAP) * this.step;
    if (from) add(from, frame, point, -seconds, -seconds);
    if (to) add(to, frame, point, seconds, seconds);
    moment.speaker = to;
  }

  /** Gives all of one speaker's frames, the forgotten ones too, to another. */
  merge(from: Speaker, to: Speaker): void {
    add(to, from.frames, from.point, 1, from.seconds);
    add(from, from.frames, from.point, 0, -from.seconds);
    for (const moment of [...this.older, ...this.recent]) if (moment.speaker === from) moment.speaker = to;
  }

  /** Whether the bound on the count allows one more voice. */
  get hasRoom(): boolean {
    return this.speakers.length < this.most || this.speakers.some(({ seconds }) => seconds === 0);
  }

  /** A speaker without frames, for a new voice, if there is room. */
  vacancy(): Speaker {
    const { speakers } = this;
    const idle = speakers.filter(({ seconds }) => seconds === 0).sort((a, b) => a.printed - b.printed);
    const fleeting = idle.findLast(({ printed }) => printed < FLEETING);
    if (fleeting ?? (speakers.length >= this.most && idle.length > 0)) return fleeting ?? idle[0];
    if (speakers.length >= Math.max(MOST, this.most < Infinity ? this.most : 0)) this.forget(idle.at(0));
    return this.newcomer();
  }

  /** A speaker who has had no frames and no label. */
  newcomer(): Speaker {
    const { speakers } = this;
    const point = new Float32Array(this.width);
    const frames = new Float64Array(this.width);
    speakers.push({ id: this.made++, seconds: 0, frames, point, voice: point.subarray(0, this.invariant), printed: 0 });
    return speakers[speakers.length - 1];
  }

  /** Forgets a speaker, by default the one who has been silent for longest. */
  private forget(given: Speaker | undefined): void {
    const endOf = ({ latest }: Speaker) => latest?.end ?? Infinity;
    const gone = given ?? this.speakers.reduce((a, b) => (endOf(b) < endOf(a) ? b : a));
    this.speakers.splice(this.speakers.indexOf(gone), 1);
    this.older = this.older.filter(({ speaker }) => speaker !== gone);
  }
}

function add(speaker: Speaker, frame: ArrayLike<number>, point: Float32Array, factor: number, seconds: Seconds): void {
  addTo(speaker.frames, frame, factor);
  addTo(speaker.point, point, factor);
  speaker.seconds += seconds;
  if (speaker.seconds > 1e-5) return;
  speaker.seconds = 0;
  speaker.frames.fill(0);
  speaker.point.fill(0);
}
