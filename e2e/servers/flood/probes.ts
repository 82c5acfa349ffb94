import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { stats } from './tools';
import { clamp, logEvent, MAX_STREAM_MS, openStream, sendJson } from './wire';

type Probe = (res: ServerResponse, query: URLSearchParams) => unknown;

const closedAt = new Map<string | null, number>();

/** Routes for measuring the browser itself, with no MCP in the way. */
export const PROBES: Record<string, Probe> = {
  '/blank': (res) =>
    res.writeHead(200, { 'Content-Type': 'text/html' }).end('<!doctype html><title>floor</title><body>'),
  '/ping': (res) => sendJson(res, {}),
  '/stats': (res) => sendJson(res, stats),
  '/hold': hold,
  '/closed': (res, query) => sendJson(res, { at: closedAt.get(query.get('id')) ?? null }),
  '/die': die,
};

/** An idle stream that stays open; /closed tells when its socket closed. */
function hold(res: ServerResponse, query: URLSearchParams): void {
  res.socket?.once('close', () => closedAt.set(query.get('id'), Date.now()));
  openStream(res).write(': open\n\n');
  setTimeout(() => res.end(), MAX_STREAM_MS).unref();
}

/** Writes frames, waits until the kernel has them, then ends. `how` is destroy (FIN), reset (RST) or end (clean). */
async function die(res: ServerResponse, query: URLSearchParams): Promise<void> {
  const bytes = clamp(query.get('bytes'), 200, 2000);
  const length = clamp(query.get('frames'), 10, 100_000);
  const body = Array.from({ length }, (_, index) => logEvent(index + 1, bytes)).join('');
  openStream(res).flushHeaders();
  // The client must have the head before the failure, or it sees no response at all.
  await sleep(30);
  await new Promise((resolve) => res.write(body, resolve));
  const delayMs = clamp(query.get('delayMs'), 0, 5000);
  if (delayMs) await sleep(delayMs);
  if (query.get('how') === 'end') res.end();
  else if (query.get('how') === 'reset') res.socket?.resetAndDestroy();
  else res.socket?.destroy();
}
