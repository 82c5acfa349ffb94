import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { allowAnyOrigin } from './cors';
import { listen, type PortOption } from './listen';

export interface Received {
  /** 'WS' for a message on a socket, which has the path and headers of its handshake. */
  httpMethod: string;
  /** With the query string, if there was one. */
  path: string;
  /** Names are in lower case. */
  headers: Record<string, string>;
  text: string;
  /** The parsed text, or undefined if it is not JSON. */
  // oxlint-disable-next-line typescript/no-explicit-any -- tests reach into any message, and assert its shape
  body: any;
  /** Set when the client closed before the response ended. On a handshake: when it closed the socket. */
  aborted: boolean;
}

export interface TestServer {
  url: string;
  /** Grows as requests arrive. Preflights are left out. */
  received: Received[];
  /** Also drops open sockets and stops running work. */
  close(): Promise<void>;
}

export interface Exchange {
  received: Received;
  /** The request's body. `req` has been read to its end, unless the recorder `leavesBody`. */
  bytes: Buffer;
  req: IncomingMessage;
  res: ServerResponse;
}

export interface Upgrade extends Pick<Exchange, 'received' | 'req'> {
  head: Buffer;
  /** Notes a message that came on the socket. */
  record: (text: string) => Received;
}

export interface RecorderOptions extends PortOption {
  /** Without it, no CORS header is added and preflights reach the handler. */
  cors: boolean;
  exposedHeaders?: string;
  onUpgrade?: (upgrade: Upgrade) => void;
  /** `respond` reads the body from `req`, as if nothing were recording. */
  leavesBody?: boolean;
}

/** An HTTP server that notes each request before `respond` sees it. */
export async function startRecorder(
  respond: (exchange: Exchange) => unknown,
  { port, cors, exposedHeaders, onUpgrade, leavesBody }: RecorderOptions,
): Promise<TestServer> {
  const log: Received[] = [];

  async function handle(req: IncomingMessage, res: ServerResponse): Promise<void> {
    if (cors && allowAnyOrigin(req, res, exposedHeaders)) return;
    const bytes = await copyOfBody(req);
    if (!leavesBody) await once(req.resume(), 'end');
    const received = describe(req, bytes.toString());
    if (req.method !== 'OPTIONS') log.push(received);
    const { socket } = req;
    res.on('close', () => {
      received.aborted = !res.writableEnded && closedByClient(socket);
    });
    await respond({ received, bytes, req, res });
  }

  function onRequest(req: IncomingMessage, res: ServerResponse): void {
    handle(req, res).catch((error: unknown) => {
      if (!res.destroyed) console.error('A test server failed:', error);
      res.destroy();
    });
  }

  function upgrade(req: IncomingMessage, head: Buffer): void {
    const received = describe(req, '');
    log.push(received);
    req.socket.on('close', () => (received.aborted = closedByClient(req.socket)));
    const record = (text: string): Received => {
      const message = { ...describe(req, text), httpMethod: 'WS' };
      log.push(message);
      return message;
    };
    onUpgrade?.({ received, req, head, record });
  }

  return { ...(await listen(onRequest, port, onUpgrade && upgrade)), received: log };
}

/** Takes each chunk on its way into the stream, which stays unread. Call it before the first can arrive. */
function copyOfBody(req: IncomingMessage): Promise<Buffer> {
  const chunks: Buffer[] = [];
  const push = req.push.bind(req);
  return new Promise((resolve) => {
    req.push = (chunk: Buffer | null) => {
      if (chunk) chunks.push(chunk);
      else resolve(Buffer.concat(chunks));
      push(chunk);
      // Nobody reads until the end, so a full buffer must not pause the socket.
      return true;
    };
  });
}

/** A socket that this side destroyed has neither reached its end nor failed. */
function closedByClient(socket: Socket): boolean {
  return socket.readableEnded || socket.errored !== null;
}

function describe(req: IncomingMessage, text: string): Received {
  return {
    httpMethod: req.method ?? '',
    path: req.url ?? '',
    headers: Object.fromEntries(Object.entries(req.headers).map(([name, value]) => [name, String(value)])),
    text,
    body: parseJson(text),
    aborted: false,
  };
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
