import type { ServerResponse } from 'node:http';

export const MAX_STREAM_MS = 120_000;

export function openStream(res: ServerResponse): ServerResponse {
  return res.writeHead(200, { 'Content-Type': 'text/event-stream', 'Cache-Control': 'no-store' });
}

export function sendJson(res: ServerResponse, body: object, status = 200): void {
  res.writeHead(status, { 'Content-Type': 'application/json', 'Cache-Control': 'no-store' });
  res.end(JSON.stringify(body));
}

export function textResult(id: unknown, text: string): object {
  return { jsonrpc: '2.0', id, result: { content: [{ type: 'text', text }] } };
}

export function resultEvent(id: unknown, text: string): string {
  return `event: message\ndata: ${JSON.stringify(textResult(id, text))}\n\n`;
}

/** An event whose JSON is `bytes` long (at least about 115). Templated, so that the server is not the limit. */
export function logEvent(seq: number, bytes: number): string {
  const head = `{"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info","data":"seq=${seq} sent=${Date.now()} `;
  return `event: message\ndata: ${head.padEnd(bytes - 3, 'lorem ipsum ')}"}}\n\n`;
}

const notification = (name: string, params: string): string =>
  `data: {"jsonrpc":"2.0","method":"notifications/${name}","params":{${params}}}\n\n`;

const CHINESE = '正在处理第二批订单，请稍候 🚚 '.repeat(2);
const LEVELS = ['debug', 'info', 'info', 'warning'];
const FIELDS = [
  '"rows":12',
  '"path":"/v1/a b","ok":true',
  '"tags":["x","y"]',
  '"took":{"ms":0.5}',
  '"err":null',
];

let eventIds = 0;

/** What the flood tool sends, by the name that the server was started with. */
export const EVENTS: Record<string, (seq: number, bytes: number) => string> = {
  logs: logEvent,
  chinese: (seq) => notification('message', `"level":"info","data":"seq=${seq} ${CHINESE}"`),
  /** Structured logs of several levels, with SSE ids and CRLF, as from a Python server that can resume. */
  structured(seq) {
    const data = `{"msg":"seq=${seq}",${FIELDS[seq % FIELDS.length]},"k${seq % 99}":${seq}}`;
    const event = notification('message', `"level":"${LEVELS[seq % LEVELS.length]}","data":${data}`);
    return `id: ${++eventIds}\r\n${event.trimEnd()}\r\n\r\n`;
  },
};

/** Reads a number that the client sent. */
export function clamp(value: unknown, fallback: number, max: number): number {
  return Math.min(Math.max(Number(value ?? fallback) || 0, 0), max);
}
