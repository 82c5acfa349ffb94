import { headerValue } from '../core/capture/headers';
import type { Header } from '../core/capture/records';
import { toBytes, utf8Text } from '../core/framing/bytes';
import { isMockUrl } from '../core/net/address';
import { fetchSender } from '../core/net/ports/fetch-sender';
import { DEMO_GONE, type Network, type HttpRequest, type HttpResponse } from '../core/net/ports';
import { PieceQueue, socketEnding } from '../core/net/ports/piece-queue';
import { isDemoUrl } from '../demo/addresses';

/** Over HTTP/2 there are more, but a page cannot tell which version another origin speaks. */
const CONNECTIONS_PER_HOST = 6;

async function fetchFromDemo(request: Request): Promise<Response> {
  const demo = await import('./demo/demo').catch((error: unknown) => {
    console.warn('The demo did not load.', error);
    throw new Error(DEMO_GONE);
  });
  return demo.fetchFromDemo(request);
}

const sendHttp = fetchSender((request) => (isDemoUrl(request.url) ? fetchFromDemo(request) : fetch(request)));

async function localPermission(isLoopback: boolean): Promise<PermissionState | undefined> {
  const name = (isLoopback ? 'loopback-network' : 'local-network') as PermissionName;
  // A browser rejects the name of a permission that it does not have.
  return (await navigator.permissions.query({ name }).catch(() => undefined))?.state;
}

/** Whether this page itself answers at an address. */
export const isInPage = (url: string): boolean => isDemoUrl(url) || isMockUrl(url);

export const direct: Network = {
  route: 'direct',
  blindSpots: ['preflights', 'redirect-hops', 'unexposed-headers', 'browser-headers'],
  pageOrigin: location.origin,
  browser: { userAgent: navigator.userAgent, localPermission },
  slots: (origin) => (isInPage(origin) ? Infinity : CONNECTIONS_PER_HOST),
  async send(request, signal) {
    if (isMockUrl(request.url)) return (await import('./mocks')).sendToMock(request, signal);
    return (request.channel === 'websocket' ? sendSocket : sendHttp)(request, signal);
  },
};

const PROTOCOL_HEADER = 'Sec-WebSocket-Protocol';
const NORMAL_CLOSURE = 1000;

/** A page can set nothing on a handshake but the subprotocol, and is shown nothing else of the answer. */
function sendSocket({ url, headers }: HttpRequest, signal: AbortSignal): Promise<HttpResponse> {
  return new Promise((resolve, reject) => {
    const socket = new WebSocket(url, headerValue(headers, PROTOCOL_HEADER) ?? []);
    const queue = new PieceQueue();
    socket.binaryType = 'arraybuffer';
    socket.onmessage = ({ data }: MessageEvent<string | ArrayBuffer>) =>
      queue.push({ bytes: toBytes(typeof data === 'string' ? data : new Uint8Array(data)) });
    socket.onclose = ({ code, reason }) => {
      reject(new Error('the handshake failed'));
      queue.end(socketEnding(code, reason));
    };
    socket.onopen = () => {
      const chosen: Header[] = socket.protocol ? [[PROTOCOL_HEADER, socket.protocol]] : [];
      const head = { status: 101, statusText: 'Switching Protocols', headers: chosen };
      resolve({ head, read: queue.read, write: (bytes) => socket.send(asFrame(bytes)) });
    };
    signal.addEventListener('abort', () => socket.close(NORMAL_CLOSURE));
  });
}

/** Valid UTF-8 goes in a text frame. Anything else needs a binary frame, or the browser would change it. */
const asFrame = (bytes: Uint8Array): string | Uint8Array<ArrayBuffer> => utf8Text(bytes) ?? bytes.slice();
