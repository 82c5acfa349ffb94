import open from 'open';
import { USUAL_PORT, type PageOptions } from '../options';
import { tell } from '../terminal';
import type { Companion } from './companion';
import { LaunchLink } from './launch-link';
import { listen, type Listeners } from './listen';

/** Serves the page and its relay, and opens a browser. Resolves to the lines that tell the user where the page is. */
export async function servePage(companion: Companion, options: PageOptions): Promise<string> {
  const { port, pageOrigin: pageOrigins = [] } = options;
  const launch = new LaunchLink();
  const listeners: Listeners = {
    request: (request, response) =>
      launch.follow(request, response) ||
      companion.webhooks.receive(request, response) ||
      companion.site.serve(request, response),
    upgrade: (...upgrade) => companion.upgrade(...upgrade),
  };
  const listenOn = (wanted: number | undefined): Promise<string> =>
    listen(wanted, { pageOrigins }, listeners);
  const origin = await (port === undefined
    ? listenOn(USUAL_PORT).catch(() => listenOn(undefined))
    : listenOn(port));

  const url = companion.pageUrl(origin);
  if (options.open && process.stdout.isTTY)
    open(launch.to(url)).catch(() => tell('No browser could be opened.'));
  const pairing = pageOrigins.map(
    (page) => `To pair the page at ${page}, click Companion in its status bar, and paste the address above.`,
  );
  return [`Wirelens is at ${url}`, ...pairing].join('\n');
}
