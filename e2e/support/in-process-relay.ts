/** The companion's relay and both of its ends in the test's own process. */
import { once } from 'node:events';
import { onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { Companion } from '../../src/cli/companion/companion';
import { RelayClient } from '../../src/core/relay/client';
import { RELAY_PATH, RELAY_PROTOCOL, tokenProtocol, unpack } from '../../src/core/relay/messages';
import { listen } from '../servers/http/listen';
import { serve } from './in-process';

/** Resolves to the page's end, which is a network for `startEngine({ relay })`. */
export async function startRelay() {
  const companion = new Companion();
  const { url } = await serve(
    listen(
      (request, response) => companion.webhooks.receive(request, response),
      0,
      (request, head) => companion.upgrade(request, request.socket, head),
    ),
  );
  const [, token] = companion.pageUrl(url).split('#token=');
  const socket = new WebSocket(new URL(RELAY_PATH, url), [RELAY_PROTOCOL, tokenProtocol(token)]);
  const relay = new RelayClient((packed) => socket.send(packed));
  socket.on('message', (packed) => {
    const [message, bytes] = unpack(packed);
    if (message.type !== 'hello') relay.receive(message, bytes);
  });
  onTestFinished(() => socket.terminate());
  await once(socket, 'open');
  return relay;
}
