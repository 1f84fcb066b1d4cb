import { createContext } from '@diarist/core';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { scratchFolder } from '../../../io/test/signals.js';
import { fetchWeights } from './fetch-weights.js';

const { folder } = scratchFolder();
const COMMIT = 'c'.repeat(40);
const body = Buffer.alloc(300_000, 'weights');
const hash = createHash('sha256').update(body).digest('hex');
let requests = 0;

/** A stand-in for the hub, which sends large files to another address. */
const hub = createServer(({ url = '' }, response) => {
  requests++;
  if (url.includes('/gated/')) response.writeHead(403).end();
  else if (url.includes('/resolve/'))
    response
      .writeHead(302, {
        location: `/storage/${url.split('/')[2]}`,
        'x-repo-commit': COMMIT,
        'x-linked-etag': `"${hash}"`,
      })
      .end();
  else if (url.endsWith('/cut'))
    response.writeHead(200, { 'content-length': body.length }).write(body.subarray(0, 999), () => response.destroy());
  else
    response
      .writeHead(200, { 'content-length': body.length })
      .end(url.endsWith('/damaged') ? body.map((byte) => byte ^ 1) : body);
});
beforeAll(async () => {
  await new Promise<void>((resolve) => hub.listen(0, '127.0.0.1', resolve));
  Object.assign(process.env, {
    HF_HUB_CACHE: folder,
    HF_HUB_OFFLINE: '',
    HF_ENDPOINT: `http://127.0.0.1:${(hub.address() as AddressInfo).port}`,
  });
});
afterAll(() => {
  hub.close().closeAllConnections();
});
const fetchFile = (source: string) => fetchWeights(source, createContext());

test.each([`pinned@${COMMIT}`, 'floating'])(
  '%s goes into the standard cache with progress, and is then found offline',
  async (name) => {
    const fractions: unknown[] = [];
    const source = `hf://lab/${name}/onnx/model.onnx`;
    const context = createContext({ onProgress: ({ fraction }) => fractions.push(fraction) });
    const [path, twin] = await Promise.all([fetchWeights(source, context), fetchFile(source)]);
    const repository = join(folder, `models--lab--${name.split('@')[0]}`);
    expect([path, twin]).toEqual(Array(2).fill(join(repository, 'snapshots', COMMIT, 'onnx/model.onnx')));
    expect(readFileSync(path).equals(body)).toBe(true);
    expect([readdirSync(join(repository, 'blobs')), fractions.at(-1)]).toEqual([[hash], 1]);
    const before = requests;
    expect([await fetchFile(source), requests]).toEqual([path, before]);
  },
);

test.each([
  ['cut', /could not be downloaded.*give its file as "path"/],
  ['damaged', /arrived damaged/],
])('a download that is %s leaves no file', async (name, message) => {
  await expect(fetchFile(`hf://lab/${name}/model.onnx`)).rejects.toThrow(message);
  expect(readdirSync(join(folder, `models--lab--${name}`, 'blobs'))).toEqual([]);
});

test('a refusal and a wrong address are explained, and a local path is left alone', async () => {
  await expect(fetchFile('hf://lab/gated/model.onnx')).rejects.toThrow('the server answered 403');
  await expect(fetchFile('hf://lab/name/../../model.onnx')).rejects.toThrow('is not of the form');
  expect(await fetchFile('some/model.onnx')).toBe('some/model.onnx');
});
