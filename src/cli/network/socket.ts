import type { ClientRequest } from 'node:http';
import { WebSocket } from 'ws';
import { headerValue, mergeHeaders } from '../../core/capture/headers';
import type { Header } from '../../core/capture/records';
import { LIMITS } from '../../core/model/limits';
import type { Head, HttpRequest, HttpResponse } from '../../core/net/ports';
import { PieceQueue, socketEnding } from '../../core/net/ports/piece-queue';
import { headOf, plainError, responseOf, USER_AGENT } from './http';

const PROTOCOL_HEADER = 'sec-websocket-protocol';
const NORMAL_CLOSURE = 1000;

/** Opens a WebSocket. If the server refuses the upgrade, resolves to its HTTP response. */
export function sendSocket({ url, headers: given }: HttpRequest, signal: AbortSignal): Promise<HttpResponse> {
  return new Promise((resolve, reject) => {
    const headers = mergeHeaders([USER_AGENT], given);
    const offers = headerValue(headers, PROTOCOL_HEADER)?.split(/\s*,\s*/) ?? [];
    let added: Header[] = [];
    const socket = new WebSocket(url, offers, {
      // The default of ws is under our limit for a frame, and would pass for a broken connection.
      maxPayload: LIMITS.captureBytes,
      headers: Object.fromEntries(headers.filter(([name]) => name.toLowerCase() !== PROTOCOL_HEADER)),
      perMessageDeflate: false,
      finishRequest(request: ClientRequest) {
        const names = request.getRawHeaderNames().filter((name) => headerValue(headers, name) === undefined);
        added = names.map((name) => [name, String(request.getHeader(name))]);
        request.end();
      },
    });
    socket.on('upgrade', (message) =>
      socket.on('open', () => resolve(channelOf(socket, headOf(message, added)))),
    );
    socket.on('unexpected-response', (_request, message) => resolve(responseOf(message, added)));
    socket.on('error', (error) => reject(plainError(error)));
    signal.addEventListener('abort', () => {
      // A paused socket would never read the answer to its close.
      if (socket.readyState === WebSocket.OPEN) socket.resume();
      socket.close(NORMAL_CLOSURE);
    });
  });
}

function channelOf(socket: WebSocket, head: Head): HttpResponse {
  const queue = new PieceQueue(socket);
  socket.on('message', (bytes: Buffer) => queue.push({ bytes }));
  socket.on('error', (error) => queue.end(plainError(error)));
  socket.on('close', (code, reason) => queue.end(socketEnding(code, reason.toString())));
  return { head, read: queue.read, write: (bytes) => socket.send(bytes, { binary: false }) };
}
