import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { listen } from '../servers/http/listen';

/** Serves `site` gzipped, as a static host does, over a link that all responses share. It logs each script. */
export async function startStaticHost(site, { roundTripMs = 0, bitsPerSecond = Infinity } = {}) {
  const { origin, pathname } = new URL(site.url);
  const files = new Map();
  const scripts = [];
  let busyUntil = 0;

  async function read(path) {
    const response = await fetch(origin + path);
    const body = gzipSync(await response.arrayBuffer());
    return { status: response.status, type: response.headers.get('content-type') ?? 'text/plain', body };
  }

  async function answer({ url }, res) {
    const askedAt = Date.now();
    if (!files.has(url)) files.set(url, read(url));
    const { status, type, body } = await files.get(url);
    if (url.endsWith('.js')) scripts.push({ askedAt, bytes: body.length });
    busyUntil = Math.max(busyUntil, askedAt + roundTripMs) + (body.length * 8000) / bitsPerSecond;
    if (busyUntil > Date.now()) await sleep(busyUntil - Date.now());
    const headers = { 'Content-Type': type, 'Content-Encoding': 'gzip', 'Cache-Control': 'max-age=3600' };
    res.writeHead(status, headers).end(body);
  }

  const listener = await listen((req, res) => void answer(req, res));
  return { ...listener, url: listener.url + pathname, scripts };
}
