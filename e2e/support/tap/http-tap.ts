import { onTestFinished } from 'vitest';
import { bind } from '../../../src/cli/companion/listen';
import { Dialer } from '../../../src/cli/network/dial/dialer';
import { createHttpTap } from '../../../src/cli/tap/http-tap';
import { interceptorFor } from '../../../src/cli/tap/interceptor-for';
import { TapLog } from '../../../src/cli/tap/log';
import { serve, startEngine } from '../in-process/engine';

export async function* sightingsIn(log) {
  for await (const batch of log.read()) yield* batch;
}

/** The HTTP tap in the test's own process. `read` ends it, and gives an engine that has seen all that passed. */
export async function tapped(starting, faults = [], dialer = new Dialer(), options = {}) {
  const server = new URL((await serve(starting)).url);
  const log = new TapLog(server.href);
  const access = { pageOrigins: [], admitsLocalPages: true };
  const interceptor = interceptorFor(log, faults);
  const tap = createHttpTap({ server, headers: [], access, log, dialer, interceptor, ...options });
  const clients = [];
  tap.on('connection', (client) => clients.push(client));
  const origin = await bind(tap, 0);
  onTestFinished(() => {
    tap.close();
    for (const client of clients) client.destroy(new Error('the test is over'));
  });

  return {
    url: new URL(server.pathname, origin),
    server,
    log,
    interceptor,
    /** An engine that follows the tap as a page does. */
    watch(options) {
      const { engine } = startEngine(options);
      void engine.observe(log.info, sightingsIn(log));
      return engine;
    },
    async read() {
      const { engine } = startEngine();
      log.end();
      await engine.observe(log.info, sightingsIn(log));
      return engine;
    },
  };
}
