/** The companion's relay and both of its ends in the test's own process. */
import { onTestFinished } from 'vitest';
import { Companion } from '../../../src/cli/companion/companion';
import { listen } from '../../servers/http/listen';
import { pairWith } from '../relay-client';
import { serve } from './engine';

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
  const { socket, relay } = await pairWith(companion.pageUrl(url));
  onTestFinished(() => socket.terminate());
  return relay;
}
