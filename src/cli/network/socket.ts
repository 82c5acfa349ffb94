import type { ClientRequest } from 'node:http';
import { WebSocket, type ClientOptions } from 'ws';
import { headerValue, mergeHeaders } from '../../core/capture/headers';
import type { Header } from '../../core/capture/records';
import { LIMITS } from '../../core/model/limits';
import type { Head, HttpRequest, HttpResponse } from '../../core/net/ports/index';
import { PieceQueue, socketEnding } from '../../core/net/ports/piece-queue';
import { headOf, plainError, responseOf, USER_AGENT, type Upstream } from './http';

const PROTOCOL_HEADER = 'sec-websocket-protocol';
const NORMAL_CLOSURE = 1000;

interface OpenSocket {
  head: Head;
  /** Paused, so that no message is missed before someone listens. */
  socket: WebSocket;
}

export async function sendSocket(request: HttpRequest, signal: AbortSignal): Promise<HttpResponse> {
  const opened = await openSocket(
    { ...request, headers: mergeHeaders([USER_AGENT], request.headers) },
    signal,
    // The default of ws is under our limit for a frame, and would pass for a broken connection.
    { maxPayload: LIMITS.captureBytes },
  );
  if ('message' in opened) return responseOf(opened);
  const { head, socket } = opened;
  const queue = new PieceQueue(socket);
  socket.on('message', (bytes: Buffer) => queue.push({ bytes }));
  socket.on('error', (error) => queue.end(plainError(error)));
  socket.on('close', (code, reason) => queue.end(socketEnding(code, reason.toString())));
  socket.resume();
  return { head, read: queue.read, write: (bytes) => socket.send(bytes, { binary: false }) };
}

/** Resolves to the server's response where that refuses the upgrade. */
function openSocket(
  { url, headers }: HttpRequest,
  signal: AbortSignal,
  options?: ClientOptions,
): Promise<OpenSocket | Upstream> {
  return new Promise((resolve, reject) => {
    const offers = headerValue(headers, PROTOCOL_HEADER)?.split(/\s*,\s*/) ?? [];
    let added: Header[] = [];
    const socket = new WebSocket(url, offers, {
      ...options,
      headers: Object.fromEntries(headers.filter(([name]) => name.toLowerCase() !== PROTOCOL_HEADER)),
      perMessageDeflate: false,
      finishRequest(request: ClientRequest) {
        const names = request.getRawHeaderNames().filter((name) => headerValue(headers, name) === undefined);
        added = names.map((name) => [name, String(request.getHeader(name))]);
        request.end();
      },
    });
    socket.on('upgrade', (message) =>
      socket.on('open', () => {
        socket.pause();
        resolve({ head: headOf(message, added), socket });
      }),
    );
    socket.on('unexpected-response', (_request, message) =>
      resolve({ head: headOf(message, added), message }),
    );
    socket.on('error', (error) => reject(plainError(error)));
    signal.addEventListener('abort', () => {
      // A paused socket would never read the answer to its close.
      if (socket.readyState === WebSocket.OPEN) socket.resume();
      socket.close(NORMAL_CLOSURE);
    });
  });
}
