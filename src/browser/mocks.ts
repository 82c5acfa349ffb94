/** The mocks that run in this page, each under a host name that never resolves. */
import type { Recording } from '../core/formats/recording';
import { decodeUtf8, encodeUtf8 } from '../core/framing/bytes';
import { addressOf, createMocks, fetchFrom, type MockServer } from '../core/mock';
import { examplesIn, type MockView } from '../core/mock/examples';
import { asHttp, MOCK_DOMAIN } from '../core/net/address';
import { MOCK_GONE, type HttpResponse, type Network } from '../core/net/ports';
import { fetchSender } from '../core/net/ports/fetch-sender';
import { PieceQueue } from '../core/net/ports/piece-queue';
import { clock } from './clock';

const hosts = new Map<string, MockServer>();

/** The same file gets the same names after a reload, so that its connections come back. */
function freeHost(name: string): string {
  const words = name.toLowerCase().match(/[a-z\d]+/g);
  const label = words?.join('-').slice(0, 40).replace(/-$/, '') ?? 'server';
  for (let count = 1; ; count++) {
    const host = `${label}${count > 1 ? `-${count}` : ''}${MOCK_DOMAIN}`;
    if (!hosts.has(host)) return host;
  }
}

export async function serveMocks(recording: Recording, pace: 'recorded' | undefined): Promise<MockView[]> {
  const servers = await createMocks(recording, { clock, pace, isInPage: true });
  return servers.map((server) => {
    const { name, script } = server;
    const host = freeHost(name);
    hosts.set(host, server);
    const { remarks } = recording;
    return {
      address: addressOf(server, `https://${host}`),
      examples: examplesIn(script),
      remarks,
    };
  });
}

function openSocket({ endpoint }: MockServer, url: URL, signal: AbortSignal): HttpResponse {
  const queue = new PieceQueue();
  const channel = endpoint.openChannel((text) => queue.push({ bytes: encodeUtf8(text) }), asHttp(url).origin);
  signal.addEventListener('abort', () => (channel.close(), queue.end({})));
  return {
    head: {
      status: 101,
      statusText: 'Switching Protocols',
      headers: [['Sec-WebSocket-Protocol', endpoint.subprotocol]],
    },
    read: queue.read,
    write: (bytes) => channel.receive(decodeUtf8(bytes)),
  };
}

export const sendToMock: Network['send'] = async (request, signal) => {
  const url = new URL(request.url);
  const server = hosts.get(url.hostname);
  if (!server) throw new Error(MOCK_GONE);
  if (request.channel === 'websocket') return openSocket(server, url, signal);
  return fetchSender((fetched) => fetchFrom([server], fetched))(request, signal);
};
