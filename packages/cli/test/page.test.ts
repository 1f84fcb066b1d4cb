import { assignWords, audioFromSamples, readSamples, type LabelledSegment } from '@diarist/core';
import { formatLabels, formatWav, LABEL_FORMATS, openAudio, parseRttm, parseWords, resampleAudio } from '@diarist/io';
import type { LabelFormat } from '@diarist/io';
import { score } from '@diarist/metrics';
import { formatPage } from '@diarist/page';
import { describe, expect, test } from '@jest/globals';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import type { BrowserContextOptions, Page } from 'playwright-core';
import { talk } from '../../experiments/test/talks.js';
import { fixture } from '../../io/test/listen.js';
import { scratchFolder } from '../../io/test/signals.js';
import { exported, flags, hasBrowser, openPage, placeOf, shows } from './browser.js';
import { diarist, sample } from './run.js';

const { folder, save } = scratchFolder();
const SECONDS = 20;
const wav = save('talk.wav', talk('talk', SECONDS).wav);
flags.push(
  '--use-fake-ui-for-media-stream',
  '--use-fake-device-for-media-stream',
  `--use-file-for-fake-audio-capture=${wav}`,
);

test('the command replaces its own page, and neither another file nor an input', () => {
  const [output, notes] = [join(folder, 'own.html'), save('notes.html', '<p>Mine</p>')];
  const runs = [[wav, '-o', output], ['-o', output], ['-o', notes], [wav, '-o', wav, '--force']]; // prettier-ignore
  const results = runs.map((args) => diarist(['page', ...args]));
  expect(results.map(({ status }) => status)).toEqual([0, 0, 2, 2]);
  expect([results[0].stderr, readFileSync(notes, 'utf8')]).toEqual([
    expect.stringContaining('can hear'),
    '<p>Mine</p>',
  ]);
  expect(readFileSync(output, 'utf8')).not.toContain('data-file="audio"');
});

test("the command refuses other recordings' labels", () => {
  const labels = save('two.rttm', ['a', 'b'].map((id) => talk(id, 5).rttm).join(''));
  const { status, stderr } = diarist(['page', wav, labels, '-o', '-']);
  expect([status, stderr]).toEqual([1, expect.stringContaining('has the recordings a, b, and not "talk"')]);
});

(hasBrowser ? describe : describe.skip)('in Chromium', () => {
  const EVIL = '</script><img src=x onerror=alert(1)>';
  const open = async (name: string, contents?: Parameters<typeof formatPage>[0], options?: BrowserContextOptions) =>
    openPage(pathToFileURL(save(name, await formatPage(contents))).href, { offline: true, ...options });
  const press = async (page: Page, keys: string) => {
    for (const key of keys.split(' ')) await page.keyboard.press(key);
  };
  /** Each turn as its start and end to a tenth of a second, and its label. */
  const turnsOf = async (page: Page) =>
    parseRttm(await exported(page), 'x')[0].segments.map(
      ({ start, end, label }) => `${start.toFixed(1)}-${end.toFixed(1)} ${label}`,
    );
  const idle = (page: Page) => page.locator('#diarize[aria-disabled=false]').waitFor();

  test("a WAV of any rate gets the command's turns, and a file that is no audio gets its cause", async () => {
    const samples = await readSamples(await openAudio(wav));
    const path = save(
      'at 44.wav',
      formatWav(await readSamples(resampleAudio(audioFromSamples(samples, 16000), 44100)), 44100),
    );
    const { page, faults } = await open('empty.html');
    await page.setInputFiles('#files', path);
    await shows(page, '#status', 'Found');
    expect(await exported(page, 'json')).toBe(diarist(['diarize', path, '-f', 'json']).stdout);
    await page.selectOption('#pipeline', 'binary-key');
    await page.fill('#count', '2');
    await page.click('#diarize');
    await idle(page);
    const keyed = diarist(['diarize', path, '-p', 'binary-key', '--speakers', '2']).stdout;
    expect(await exported(page)).toBe(keyed);

    // A run that is stopped as it starts changes nothing.
    await page.selectOption('#pipeline', 'x-vector');
    await page.evaluate("diarize.click(); dispatchEvent(new KeyboardEvent('keydown', { key: 'Escape' }))");

    const broken = {
      'it is not audio, and not a label file': save('photo.bin', Buffer.alloc(4000, '\0\x01\x02')),
      'it is empty': save('empty.wav', ''),
      'has no decoder for its format, or it is damaged': save('cut.m4a', Buffer.from('\0\0\0\x10ftypM4A \0\0\0\0')),
    };
    for (const [cause, file] of Object.entries(broken)) {
      await page.setInputFiles('#files', file);
      await shows(page, '#notices', cause);
    }
    expect([await exported(page), faults]).toEqual([keyed, []]);
    await page.setInputFiles('#files', save('chirps.mp3', fixture('chirps.mp3')));
    await shows(page, '#title', '.mp3');
    expect(await page.evaluate("fetch('data:,').then(() => 'fetched', () => 'refused')")).toBe('refused');
  });

  test('turns are corrected by keys, the mouse and touch, outlast a reload, and go out and in as the command has them', async () => {
    const segments = [[1, 4, 'a'], [4, 8, 'b'], [10, 14, 'a'], [16, 19, 'c']].map(([start, end, label]) => ({ start, end, label })) as LabelledSegment[]; // prettier-ignore
    const { page, faults } = await open(
      'given.html',
      { audio: wav, labels: { id: 'talk', segments } },
      { hasTouch: true },
    );
    await shows(page, '#status', 'Read 4 turns');
    // An arrow moves the cursor by 0.4 s.
    await press(
      page,
      'ArrowDown ArrowRight ArrowRight i ArrowDown , , ArrowDown Shift+ArrowRight ArrowLeft ArrowLeft s 2',
    );
    expect(await turnsOf(page)).toEqual(['1.8-3.9 a', '3.9-8.0 b', '10.0-13.2 a', '13.2-14.0 b', '16.0-19.0 c']);
    await press(page, 'Control+z Control+z Control+Shift+z Delete End ArrowLeft a w');
    expect((await turnsOf(page)).slice(2)).toEqual(['10.0-13.2 a', '16.0-19.0 c', '19.6-20.0 speaker4']);
    await press(page, 'r');
    await page.keyboard.type('c\n');
    await shows(page, '#status', 'Merged speaker4 into c');

    const drag = async (...ends: [number, number][]) => {
      for (const [i, [row, time]] of ends.entries()) {
        const { x, y } = await placeOf(page, row, time / SECONDS);
        await page.mouse.move(x, y, { steps: 2 });
        await (i === 0 ? page.mouse.down() : page.mouse.up());
      }
    };
    await drag([1, 8], [1, 9]);
    await drag([0, 11], [2, 11]);
    await drag([0, 14], [0, 15]);
    const [middle, from, to] = await Promise.all([17, 16, 15.5].map((time) => placeOf(page, 2, time / SECONDS)));
    await page.touchscreen.tap(middle.x, middle.y);
    const finger = await page.context().newCDPSession(page);
    await finger.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: [from] });
    await finger.send('Input.dispatchTouchEvent', { type: 'touchMove', touchPoints: [to] });
    await finger.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
    await page.getByLabel('Name of b').fill(EVIL);
    await press(page, 'Enter');
    await shows(page, '#status', 'Renamed b');
    await shows(page, '#saving', 'Saved');

    await page.reload();
    await idle(page);
    const evil = EVIL.replaceAll(' ', '_');
    const wanted = ['1.8-3.9 a', `3.9-9.0 ${evil}`, '10.0-13.2 c', '14.0-15.0 a', '15.5-19.0 c', '19.6-20.0 c'];
    expect(await turnsOf(page)).toEqual(wanted);

    const { recordings } = JSON.parse(await exported(page, 'json')) as {
      recordings: { segments: LabelledSegment[] }[];
    };
    const turns = { id: 'talk', duration: SECONDS, segments: recordings[0].segments, file: 'talk.wav' };
    await press(page, 'Control+z');
    expect(await turnsOf(page)).toEqual(wanted.with(1, '3.9-9.0 b'));
    const plain = {
      ...turns,
      segments: turns.segments.map((turn) => (turn.label === EVIL ? { ...turn, label: 'b' } : turn)),
    };
    for (const [format, { extension }] of Object.entries(LABEL_FORMATS)) {
      const text = await formatLabels([plain], format as LabelFormat);
      await page.setInputFiles('#files', save(`out/talk${extension}.gz`, gzipSync(text)));
      await shows(page, '#status', `Read 6 turns from talk${extension}`);
      expect([format, await exported(page, format)]).toEqual([format, text]);
    }

    const words = `1\n00:00:02,000 --> 00:00:03,500\nOne &amp; two\n\n2\n00:00:05,000 --> 00:00:07,000\n1 < 2\n`;
    await page.setInputFiles('#files', [
      save('out/talk.json', await formatLabels([turns], 'json')),
      save('out/words.srt', words),
    ]);
    await shows(page, '#words li', `${EVIL}1 < 2`);
    const [transcript] = await parseWords(words, 'words.srt');
    expect(await exported(page, 'vtt')).toBe(await formatLabels([assignWords(transcript, turns)], 'vtt'));
    expect([await page.locator('img').count(), faults]).toEqual([0, []]);
  });

  test('labels that are opened again without audio have the work on them a step back', async () => {
    const path = save('alone.rttm', 'SPEAKER a 1 1 2 <NA> <NA> x <NA> <NA>\nSPEAKER a 1 4 1 <NA> <NA> x <NA> <NA>\n');
    const { page } = await open('alone.html');
    await page.setInputFiles('#files', path);
    await shows(page, '#status', 'Read 2 turns');
    await press(page, 'ArrowDown Delete');
    await shows(page, '#status', 'Deleted');
    await shows(page, '#saving', 'Saved');
    await page.click('#close');
    await page.setInputFiles('#files', path);
    await shows(page, '#status', 'Read 2 turns');
    await press(page, 'Control+z');
    expect(await turnsOf(page)).toEqual(['4.0-5.0 x']);
  });

  test('the most doubtful turn is a wrong one, and one correction is enough to part two voices', async () => {
    const { segments } = talk('conversation', 53.76);
    const [first, second, third] = new Set(segments.map(({ label }) => label));
    const wrong = segments.findLast(({ label }) => label === first);
    const given = segments.map((turn) => ({
      ...turn,
      label: turn === wrong || turn.label === third ? second : turn.label,
    }));
    const { page, faults } = await open('doubt.html', {
      audio: sample('opus'),
      labels: { id: 'conversation', segments: given },
    });
    await shows(page, '#status', 'Read');
    await press(page, 'n');
    await shows(page, '#status', 'Doubtful turn 1');
    expect(await page.locator('#turn').textContent()).toContain(wrong?.start.toFixed(2));

    const long = segments.filter(({ label }) => label === third).sort((a, b) => a.start - a.end - (b.start - b.end))[0];
    await page.evaluate("document.querySelector('audio').pause()");
    await press(page, '0');
    const { x, y } = await placeOf(page, 1, (long.start + 1) / 53.76);
    await page.mouse.click(x, y);
    await press(page, 'w k');
    await shows(page, '#status', 'Clustered again');
    const [found] = parseRttm(await exported(page), 'found');
    const errorOf = (own: readonly LabelledSegment[]) =>
      score({ ...found, segments }, { ...found, segments: own }).total.der;
    expect([errorOf(given) > 0.3, errorOf(found.segments) < 0.1, faults]).toEqual([true, true, []]);
  });

  test('the microphone gives turns as it goes, and what it has heard outlasts a reload', async () => {
    const { page, faults } = await open('live.html');
    page.on('dialog', (dialog) => void dialog.accept());
    await page.click('#record');
    await page
      .locator('.head small', { hasText: /0:0[2-9]|0:[1-5]/ })
      .first()
      .waitFor();
    await page.getByLabel('Name of speaker1').fill('Ana');
    await press(page, 'Enter');
    await shows(page, '#status', 'Renamed');
    await shows(page, '#saving', 'Saved');
    await page.reload();
    await idle(page);
    const [download] = await Promise.all([page.waitForEvent('download'), page.click('#save-audio')]);
    const samples = await readSamples(await openAudio(await download.path()));
    expect([samples.some((sample) => sample > 0.01), (await turnsOf(page))[0], faults]).toEqual([
      true,
      expect.stringContaining('Ana'),
      [],
    ]);
  });
});
