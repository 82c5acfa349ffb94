import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { WebSocketServer, type WebSocket } from 'ws';
import { socketEnding } from '../../core/net/piece-queue';
import type { Upstream } from '../network/http';
import { openSocket } from '../network/socket';
import { refuseUpgrade } from '../serve/listen';
import { plainReason } from '../plain-reason';
import type { SeenExchange } from './log';
import { endToEnd, forwarded, type Passage } from './passage';

const HIGH_WATER_BYTES = 1 << 20;
const NO_STATUS = 1005;
const ABNORMAL_CLOSURE = 1006;

/** The client's handshake is answered only once the server's is, and in the same way. */
export async function passSocket(
  client: IncomingMessage,
  wire: Duplex,
  head: Buffer,
  passage: Passage,
): Promise<void> {
  const plain = forwarded(client, passage);
  const request = { ...plain, url: plain.url.replace(/^http/, 'ws'), channel: 'websocket' } as const;
  const seen = passage.log.begin(request);
  const upstream = new AbortController();
  const giveUp = (): void => {
    seen.close({ by: 'client' });
    upstream.abort();
  };
  wire.on('close', giveUp);
  try {
    const opened = await openSocket(request, upstream.signal, { autoPong: false, maxPayload: 0 });
    seen.respond(opened.head);
    if ('message' in opened) return passRefusal(opened, wire, seen);
    const { socket: server } = opened;
    const acceptor = new WebSocketServer({
      noServer: true,
      autoPong: false,
      maxPayload: 0,
      handleProtocols: () => server.protocol || false,
    });
    const extra = endToEnd(opened.head.headers).filter(([name]) => !/^sec-websocket-/i.test(name));
    acceptor.on('headers', (lines) => lines.push(...extra.map((header) => header.join(': '))));
    // ws writes the head as a string, in which each character stands for one byte.
    wire.setDefaultEncoding('latin1');
    acceptor.handleUpgrade(client, wire, head, (accepted) => {
      wire.setDefaultEncoding('utf8');
      wire.off('close', giveUp);
      pass(accepted, server, 'client', seen);
      pass(server, accepted, 'server', seen);
      server.resume();
    });
  } catch (error) {
    seen.close({ by: 'network', reason: plainReason(error) });
    refuseUpgrade(
      wire,
      502,
      `The Wirelens tap got no answer from ${passage.server.origin}: ${plainReason(error)}`,
    );
  }
}

function passRefusal({ head, message }: Upstream, wire: Duplex, seen: SeenExchange): void {
  const lines = [
    `HTTP/1.1 ${head.status} ${head.statusText}`,
    ...endToEnd(head.headers).map((header) => header.join(': ')),
  ];
  wire.write(`${lines.join('\r\n')}\r\nConnection: close\r\n\r\n`, 'latin1');
  message.on('data', (bytes: Buffer) => seen.receive(bytes));
  message.on('end', () => seen.close({ by: 'server' }));
  message.on('error', () => wire.destroy());
  message.pipe(wire);
}

function pass(from: WebSocket, to: WebSocket, side: 'client' | 'server', seen: SeenExchange): void {
  from.on('message', (bytes: Buffer, binary) => {
    to.send(bytes, { binary }, () => to.bufferedAmount < HIGH_WATER_BYTES && from.resume());
    if (to.bufferedAmount >= HIGH_WATER_BYTES) from.pause();
    if (side === 'client') seen.send(bytes);
    else seen.receive(bytes);
  });
  from.on('ping', (bytes) => to.ping(bytes));
  from.on('pong', (bytes) => to.pong(bytes));
  from.on('error', () => from.terminate());
  from.on('close', (code, reason) => {
    const ending = socketEnding(code, reason.toString());
    seen.close(
      ending instanceof Error
        ? { by: side === 'client' ? side : 'network', reason: ending.message }
        : { by: side, ...ending },
    );
    to.resume();
    if (code === ABNORMAL_CLOSURE) to.terminate();
    else to.close(code === NO_STATUS ? undefined : code, reason);
  });
}
