import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';
import { passRequest } from '../../src/cli/tap/http-tap';
import { TapLog } from '../../src/cli/tap/log';
import { unpack } from '../../src/core/relay/messages';
import { serve, startEngine } from './in-process';

/** The HTTP tap in the test's own process. `read` gives an engine that has seen all that passed so far. */
export async function tapped(starting) {
  const server = new URL((await serve(starting)).url);
  const log = new TapLog(server.href);
  const tap = createServer(
    (request, response) => void passRequest(request, response, { server, headers: [], log }),
  );
  await once(tap.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => tap.close().closeAllConnections());

  async function* sightings() {
    const feed = log.watch(new AbortController().signal);
    for (let left = log.length; left > 0; left--) {
      const [entry, bytes] = unpack((await feed.read()).bytes);
      yield { ...entry, bytes };
    }
  }
  return {
    url: new URL(server.pathname, `http://127.0.0.1:${tap.address().port}`),
    async read() {
      const { engine } = startEngine();
      await engine.observe(log.address, 'relay', log.since, sightings());
      return engine;
    },
  };
}
