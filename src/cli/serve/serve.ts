import { fileURLToPath } from 'node:url';
import open from 'open';
import sirv from 'sirv';
import { EXIT, stopRequested } from '../exit';
import type { Command } from '../network/child';
import type { ConnectOptions, PageOptions } from '../options';
import { namedTargets } from '../targets';
import { print, tell } from '../terminal';
import { Companion, type Offering } from './companion';
import { listen } from './listen';

/** Beside the bundle's own folder. */
const SITE = '../web';

export async function serve(
  words: string[],
  command: Command | undefined,
  options: ConnectOptions & PageOptions,
): Promise<number> {
  const stopped = stopRequested();
  print(await servePage(namedTargets(words, command, options), options));
  await stopped;
  return EXIT.fine;
}

/** Resolves to the lines that tell the user where the page is. */
export async function servePage(offering: Offering, options: PageOptions): Promise<string> {
  const { port, pageOrigin: pageOrigins = [] } = options;
  const companion = new Companion(offering);
  const files = sirv(fileURLToPath(new URL(SITE, import.meta.url)), {
    etag: true,
    setHeaders: (response) =>
      response.setHeader('Cache-Control', 'no-cache').setHeader('X-Frame-Options', 'DENY'),
  });
  const origin = await listen(
    port,
    { pageOrigins },
    {
      request: (request, response) =>
        companion.webhooks.receive(request, response) || files(request, response),
      upgrade: (...upgrade) => companion.upgrade(...upgrade),
    },
  );

  const url = companion.pageUrl(origin);
  if (options.open && process.stdout.isTTY) open(url).catch(() => tell('No browser could be opened.'));
  const pairing = pageOrigins.map(
    (page) => `To pair the page at ${page}, paste that address under Companion in its status bar.`,
  );
  return [`Wirelens is at ${url}`, ...pairing].join('\n');
}
