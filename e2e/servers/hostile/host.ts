import type { ServerResponse } from 'node:http';
import { startMock } from '../http/mock';
import type { Received, TestServer } from '../http/recorder';
import { hostileHeader, hostileHeaders, hostileText, poisoned } from './text';

export interface HostileServer extends TestServer {
  /** Where its links, images and references point. */
  bait: TestServer;
  text: string;
}

export interface Turn {
  received: Received;
  origin: string;
  bait: string;
  text: string;
  send: (body: object, status?: number, headers?: object) => void;
  /** Each is a message, less its `jsonrpc`. */
  stream: (messages: object[]) => void;
}

/** Puts hostile headers, keys and SSE fields around whatever `respond` says. */
export async function startHostile(respond: (turn: Turn) => void, path = ''): Promise<HostileServer> {
  const bait = await startMock((_, res) => res.writeHead(204).end());
  const [text, line] = [hostileText(bait.url), hostileText(bait.url).replace(/[\r\n]/g, '')];
  const open = (res: ServerResponse, status: number, type: string, more?: object): ServerResponse =>
    res.writeHead(status, hostileHeader(bait.url), {
      ...hostileHeaders(bait.url),
      'content-type': type,
      ...more,
    });
  const event = (message: object): string =>
    `data: ${poisoned({ jsonrpc: '2.0', ...message }, bait.url)}\n\n`;
  const oddities = `: ${line}\n\nevent: ${line}\ndata: ${line}\n\nevent: __proto__\ndata: {${line}\n\n`;
  const server = await startMock((received, res) =>
    respond({
      received,
      text,
      bait: bait.url,
      origin: `http://${received.headers.host}`,
      send: (body, status = 200, headers) =>
        open(res, status, 'application/json', headers).end(Buffer.from(poisoned(body, bait.url))),
      stream: (messages) =>
        open(res, 200, 'text/event-stream').end(Buffer.from(oddities + messages.map(event).join(''))),
    }),
  );
  const close = (): Promise<void> => server.close().then(() => bait.close());
  return { ...server, url: server.url + path, bait, text, close };
}
