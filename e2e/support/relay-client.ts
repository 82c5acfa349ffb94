/** Speaks to a companion as its page does. */
import { once } from 'node:events';
import { WebSocket } from 'ws';
import { RelayClient } from '../../src/core/relay/client';
import { RELAY_PATH, RELAY_PROTOCOL, tokenProtocol, unpack } from '../../src/core/relay/messages';

export const tokenOf = (pageUrl) => new URL(pageUrl).hash.replace('#token=', '');

export function dialRelay(pageUrl, { token = tokenOf(pageUrl), ...headers } = {}) {
  const { host, origin } = new URL(pageUrl);
  const protocols = [RELAY_PROTOCOL, ...(token ? [tokenProtocol(token)] : [])];
  return new WebSocket(`ws://${host}${RELAY_PATH}`, protocols, { headers: { origin, ...headers } });
}

export async function pairWith(pageUrl) {
  const socket = dialRelay(pageUrl);
  const relay = new RelayClient((packed) => socket.send(packed));
  const received = { bytes: 0 };
  socket.on('message', (packed) => {
    const [message, bytes] = unpack(packed);
    received.bytes += bytes.length;
    if (message.type !== 'hello') relay.receive(message, bytes);
  });
  const [hello] = unpack((await once(socket, 'message'))[0]);
  const send = (url, more = {}) =>
    relay.send({ method: 'GET', url, headers: [], ...more }, new AbortController().signal);
  return { socket, hello, relay, send, received };
}
