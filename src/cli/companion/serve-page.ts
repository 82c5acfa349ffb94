import open from 'open';
import { endsWithin } from '../link/patience';
import { USUAL_PORT, type PageOptions } from '../options';
import { tell } from '../terminal';
import type { Companion } from './companion';
import { LaunchLink } from './launch-link';
import { listen, type Listeners } from './listen';

/** How long a page gets to read what it has been sent, once the companion closes. */
const CLOSING_MS = 500;

export interface Page {
  /** With its token. */
  url: string;
  /** The lines that tell the user where the page is. */
  directions: string;
  launch: LaunchLink;
  /** Frees the port, and cuts the pages off. */
  close: () => Promise<void>;
}

/** Serves the page and its relay, on the first of the ports that is free. */
export async function servePage(
  companion: Companion,
  { port, pageOrigin: pageOrigins = [] }: PageOptions,
  ports = port === undefined ? [USUAL_PORT, 0] : [port],
): Promise<Page> {
  const launch = new LaunchLink();
  const stop = new AbortController();
  const listeners: Listeners = {
    signal: stop.signal,
    request: (request, response) =>
      launch.follow(request, response) ||
      companion.tickets.redeem(request, response) ||
      companion.webhooks.receive(request, response) ||
      companion.site.serve(request, response),
    upgrade: (...upgrade) => companion.upgrade(...upgrade),
  };
  const listenOn = ([wanted, ...others]: number[]): Promise<string> =>
    listen(wanted, { pageOrigins }, listeners).catch((error: unknown) =>
      others.length > 0 ? listenOn(others) : Promise.reject(error),
    );
  const url = companion.pageUrl(await listenOn(ports));
  const pairing = pageOrigins.map(
    (page) => `To pair the page at ${page}, click Companion in its status bar, and paste the address above.`,
  );
  async function close(): Promise<void> {
    stop.abort();
    await endsWithin(CLOSING_MS, companion.sendOffPages());
    companion.close();
  }
  return { url, directions: [`Wirelens is at ${url}`, ...pairing].join('\n'), launch, close };
}

export function openPage({ launch, url }: Page, options: PageOptions): void {
  if (options.open && process.stdout.isTTY)
    open(launch.to(url)).catch(() => tell('No browser could be opened.'));
}
