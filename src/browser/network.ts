import { fetchSender, type Fetch } from '../core/net/ports/fetch-sender';
import { DEMO_GONE, type Network } from '../core/net/ports/index';
import { DEMO_ADDRESSES, isDemoUrl } from '../demo/addresses';
import { sendSocket } from './socket';

/** Over HTTP/2 there are more, but a page cannot tell which version another origin speaks. */
const CONNECTIONS_PER_HOST = 6;

let demo: Fetch | undefined;

async function fetchFromDemo(request: Request): Promise<Response> {
  const { createDemo } = await import('../demo').catch((error: unknown) => {
    console.warn('The demo did not load.', error);
    throw new Error(DEMO_GONE);
  });
  demo ??= createDemo(DEMO_ADDRESSES);
  return demo(request);
}

const sendHttp = fetchSender((request) => (isDemoUrl(request.url) ? fetchFromDemo(request) : fetch(request)));

export const direct: Network = {
  route: 'direct',
  blindSpots: ['preflights', 'redirect-hops', 'unexposed-headers', 'browser-headers'],
  pageOrigin: location.origin,
  slots: (origin) => (isDemoUrl(origin) ? Infinity : CONNECTIONS_PER_HOST),
  send: (request, signal) => (request.channel === 'websocket' ? sendSocket : sendHttp)(request, signal),
};
