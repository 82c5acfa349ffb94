/** Vite's development server with the relay mounted on it, behind the same guard. */
import { createServer } from 'vite';
import { RELAY_PATH } from '../core/relay/messages';
import { Companion } from './companion/companion';
import { whyRefused } from './companion/guard';
import { refuse } from './companion/listen';
import { print } from './terminal';

const companion = new Companion();
const access = { pageOrigins: [] };

const vite = await createServer({
  plugins: [
    {
      name: 'relay',
      configureServer({ middlewares, httpServer }) {
        middlewares.use((request, response, next) => {
          if (whyRefused(request.headers, access) || !companion.webhooks.receive(request, response)) next();
        });
        httpServer?.on('upgrade', (request, socket, head) => {
          // Hot reload has a socket of its own.
          if (request.url !== RELAY_PATH) return;
          const refusal = whyRefused(request.headers, access);
          if (refusal) refuse(socket, 403, refusal);
          else companion.upgrade(request, socket, head);
        });
      },
    },
  ],
});
await vite.listen();
print(`Wirelens is at ${companion.pageUrl(vite.resolvedUrls!.local[0]!)}`);
