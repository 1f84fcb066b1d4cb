/** A time from the start of the recording, or a length of time. */
export type Seconds = number;

/** A frequency or a sample rate. */
export type Hertz = number;
