import { timelinesByLabel } from '@diarist/core';
import { readLabels } from '@diarist/io';
import { score } from '@diarist/metrics';
import { diarize } from '@diarist/pipelines';
import { fileURLToPath } from 'node:url';
import { formatReport } from '../score/format-report.js';
import { print } from '../terminal.js';
import { drawTimeline } from './draw-timeline.js';

/** The path is from the bundle in `dist`. */
const sample = (extension: string) => fileURLToPath(new URL(`../sample/conversation.${extension}`, import.meta.url));

export async function runDemo(): Promise<void> {
  const started = performance.now();
  const found = await diarize(sample('opus'));
  const milliseconds = performance.now() - started;
  const [reference] = await readLabels(sample('rttm'));
  const report = score(reference, found);

  const voices = [...timelinesByLabel(reference.segments)].map(([name, timeline], hue) => ({ name, timeline, hue }));
  const speakers = [...timelinesByLabel(found.segments)].map(([name, timeline], i) => {
    const voice = voices.find((track) => track.name === report.files[0].mapping?.[name]);
    return { name, timeline, hue: voice?.hue ?? voices.length + i };
  });
  const { duration = 0 } = found;
  const { isTTY, columns } = process.stdout;
  await print(
    [
      `Found ${speakers.length} speakers in ${duration.toFixed(0)} s of synthetic conversation, in ${milliseconds.toFixed(0)} ms. Below them is the truth.\n`,
      drawTimeline(
        [speakers, voices],
        duration,
        isTTY ? Math.min(columns, 120) : 100,
        isTTY && process.stdout.hasColors(),
      ),
      await formatReport(report, 'table'),
      `Next, your own recording: ${process.env.npm_lifecycle_event === 'start' ? 'npm start --' : 'diarist'} diarize FILE\n`,
    ].join('\n'),
  );
}
