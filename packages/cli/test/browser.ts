import { afterAll } from '@jest/globals';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium, type Browser } from 'playwright-core';

const executablePath = (process.env.PATH ?? '')
  .split(delimiter)
  .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)))
  .find(existsSync);

export const hasBrowser = executablePath !== undefined;
if (!hasBrowser) process.stderr.write('The tests in a browser were skipped, since Chromium is not installed.\n');

let browser: Promise<Browser> | undefined;
afterAll(async () => (await browser)?.close());

/** A page of headless Chromium, and the list of its errors and of whatever it asks of a network. */
export async function openPage(url: string) {
  browser ??= chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
  const page = await (await browser).newPage({ viewport: { width: 1280, height: 1000 } });
  const faults: string[] = [];
  page.on('pageerror', ({ message }) => faults.push(message));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('request', (request) => /^(file|blob):/.test(request.url()) || faults.push(request.url()));
  await page.goto(url);
  return { page, faults };
}
