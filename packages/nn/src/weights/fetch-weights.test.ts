import { createContext } from '@diarist/core';
import { beforeEach, expect, jest, test } from '@jest/globals';
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { request, type RequestListener } from 'node:http';
import type { Duplex } from 'node:stream';
import { join } from 'node:path';
import { scratchFolder } from '../../../io/test/signals.js';
import { serve } from '../../test/hub.js';

/** The seconds that were waited before each retry. */
const waits: number[] = [];
jest.unstable_mockModule('node:timers/promises', () => ({ setTimeout: (time: number) => waits.push(time / 1000) }));
const { fetchWeights } = await import('../host/node.js');

const { folder } = scratchFolder();
const COMMIT = 'c'.repeat(40);
const body = Buffer.alloc(300_000, 'weights');
const hash = createHash('sha256').update(body).digest('hex');
const ETAGS: Record<string, string | undefined> = {
  small: createHash('sha1').update('blob 300000\0').update(body).digest('hex'),
  mirrored: 'e'.repeat(40),
};
/** What a server does with its next requests, before it behaves again. */
const mishaps = { hub: [] as RequestListener[], storage: [] as RequestListener[] };

const storage = await serve((asked, response) => {
  const mishap = mishaps.storage.shift();
  const from = Number(/\d+/.exec(asked.headers.range ?? '0'));
  if (mishap) mishap(asked, response);
  else response.writeHead(from ? 206 : 200, { 'content-length': body.length - from }).end(body.subarray(from));
});
/** A stand-in for the hub, which sends files to another host. */
const hub = await serve((asked, response) => {
  const mishap = mishaps.hub.shift();
  const name = asked.url?.split('/')[2] ?? '';
  const headers = {
    location: `${storage.origin}/${name}`,
    'x-repo-commit': COMMIT,
    'x-linked-etag': `"${ETAGS[name] ?? hash}"`,
  };
  if (mishap) mishap(asked, response);
  else response.writeHead(302, headers).end();
});
const proxy = await serve(({ url = '', method, headers }, response) => {
  request(url, { method, headers }, (answer) =>
    answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers)),
  ).end();
});

const answer =
  (status: number, headers = {}): RequestListener =>
  (_, response) =>
    response.writeHead(status, headers).end();
const cut: RequestListener = (_, response) =>
  response
    .writeHead(200, { 'content-length': body.length })
    .write(body.subarray(0, 999), () => setTimeout(() => response.destroy(), 30));
const always = (mishap: RequestListener) => Array<RequestListener>(30).fill(mishap);

beforeEach(() => {
  process.env = { HF_HUB_CACHE: folder, HF_ENDPOINT: `${hub.origin}/`, HF_TOKEN: 'hf_secret' };
  for (const list of [waits, mishaps.hub, mishaps.storage, hub.requests, storage.requests, proxy.requests])
    list.length = 0;
});
const fetchFile = (name: string, ending = '') => fetchWeights(`hf://lab/${name}/model.onnx${ending}`, createContext());
const isRight = (path: string) => fs.readFileSync(path).equals(body);
const blobsOf = (name: string) => fs.readdirSync(join(folder, `models--lab--${name}`, 'blobs'));

test.each([`pinned@${COMMIT}`, 'floating'])(
  '%s goes into the standard cache with progress, and is then found offline',
  async (name) => {
    const fractions: unknown[] = [];
    const source = `hf://lab/${name}/onnx/model.onnx`;
    const context = createContext({ onProgress: ({ fraction }) => fractions.push(fraction) });
    const [path, twin] = await Promise.all([fetchWeights(source, context), fetchWeights(source, createContext())]);
    const repository = join(folder, `models--lab--${name.split('@')[0]}`);
    expect([path, twin]).toEqual(Array(2).fill(join(repository, 'snapshots', COMMIT, 'onnx/model.onnx')));
    expect([isRight(path), blobsOf(name.split('@')[0]), fractions.at(-1)]).toEqual([true, [hash], 1]);
    const before = hub.requests.length;
    expect([await fetchWeights(source, context), hub.requests.length]).toEqual([path, before]);
  },
);

test.each([
  ['cut', cut, /could not be downloaded.*give its file as "path"/],
  ['damaged', (_, response) => response.end(body.map((byte) => byte ^ 1)), /arrived damaged/],
] as [string, RequestListener, RegExp][])('a download that is %s leaves no file', async (name, mishap, message) => {
  mishaps.storage = always(mishap);
  await expect(fetchFile(name)).rejects.toThrow(message);
  expect(blobsOf(name)).toEqual([]);
});

test('a refusal and a wrong address are explained at once, and a local path is left alone', async () => {
  mishaps.hub = [answer(403)];
  await expect(fetchFile('gated')).rejects.toThrow('the server answered 403');
  await expect(fetchFile('name/../..')).rejects.toThrow('is not of the form');
  expect([await fetchWeights('some/model.onnx', createContext()), waits]).toEqual(['some/model.onnx', []]);
});

test.each(['large', 'small', 'mirrored', 'hard-linked'])(
  'a %s file that lost a block in the cache is refused offline, and otherwise fetched again',
  async (name) => {
    const path = await fetchFile(name);
    const blob = fs.realpathSync(path);
    if (name === 'hard-linked') {
      fs.rmSync(path);
      fs.linkSync(blob, path);
    }
    process.env.HF_HUB_OFFLINE = '1';
    expect(await fetchFile(name)).toBe(path);
    fs.writeFileSync(blob, Buffer.from(body).fill(0, 8192, 12288));
    await expect(fetchFile(name)).rejects.toThrow(/is damaged.*HF_HUB_OFFLINE is set/);
    process.env.HF_HUB_OFFLINE = '0';
    expect(isRight(await fetchFile(name))).toBe(true);
  },
);

test('a pinned hash holds for a download and for the cache, whatever the hub says', async () => {
  const wrong = `#sha256=${'0'.repeat(64)}`;
  await expect(fetchFile('pin', wrong)).rejects.toThrow('its SHA-256 is not 0000');
  const path = await fetchFile('pin', `#sha256=${hash}`);
  await expect(fetchFile('pin', wrong)).rejects.toThrow('its SHA-256 is not 0000');
  expect([isRight(path), blobsOf('pin')]).toEqual([true, [hash]]);
});

test('failures that may pass are retried five times, or after the wait that the server asks for', async () => {
  mishaps.hub = [answer(503), (_, response) => response.destroy(), answer(429, { 'retry-after': 7 })];
  mishaps.storage = [answer(500)];
  expect([isRight(await fetchFile('busy')), waits.splice(0)]).toEqual([true, [1, 2, 8, 1]]);
  mishaps.hub = always(answer(502));
  await expect(fetchFile('down')).rejects.toThrow('the server answered 502');
  expect(waits).toEqual([1, 2, 4, 8, 8]);
});

test('a download that breaks off or stalls goes on, whether or not the server honours a range', async () => {
  process.env.HF_HUB_DOWNLOAD_TIMEOUT = '1';
  mishaps.storage = [cut, () => undefined];
  expect([isRight(await fetchFile('resumed')), storage.requests.at(-1)?.headers.range]).toEqual([true, 'bytes=999-']);
  mishaps.storage = [cut, (_, response) => response.end(body)];
  expect(isRight(await fetchFile('restarted'))).toBe(true);
});

test('relative and absolute redirects are followed, not for ever, and no host is sent a token', async () => {
  mishaps.hub = [
    answer(307, { location: '/lab/a/resolve/main/x' }),
    answer(301, { location: `${hub.origin}/lab/b/resolve/main/x` }),
  ];
  expect([isRight(await fetchFile('moved')), storage.requests[0].url]).toEqual([true, '/b']);
  expect(JSON.stringify([...hub.requests, ...storage.requests].map(({ headers }) => headers))).not.toContain('secret');
  mishaps.hub = always(answer(302, { location: '/again' }));
  await expect(fetchFile('circle')).rejects.toThrow('redirects without end');
});

test('each host is reached through the proxy, with its password, unless NO_PROXY names it', async () => {
  process.env.HTTP_PROXY = proxy.origin.replace('//', '//me:p%40ss@');
  expect(isRight(await fetchFile('proxied'))).toBe(true);
  process.env.NO_PROXY = new URL(hub.origin).host;
  expect(isRight(await fetchFile('half'))).toBe(true);
  expect(proxy.requests.map(({ url = '', headers }) => [new URL(url).origin, headers['proxy-authorization']])).toEqual(
    [hub, storage, storage].map(({ origin }) => [origin, `Basic ${btoa('me:p@ss')}`]),
  );
});

test('HTTPS asks the proxy for a tunnel, and its refusal is given without the password', async () => {
  const tunnels: unknown[] = [];
  proxy.server.on('connect', ({ url }, socket: Duplex) => {
    tunnels.push(url);
    socket.end('HTTP/1.1 407 No\r\n\r\n');
  });
  process.env.HF_ENDPOINT = hub.origin.replace('http', 'https');
  process.env.HTTPS_PROXY = proxy.origin.replace('//', '//me:secret@');
  await expect(fetchFile('tunnel')).rejects.toThrow(/^(?!.*secret).*Proxy.*407/);
  expect(tunnels).toEqual([new URL(hub.origin).host]);
});
