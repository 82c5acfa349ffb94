import open from 'open';
import { EXIT, stopRequested } from '../exit';
import { checkedFile } from '../inputs/files';
import { namedTargets, namesFile, withFingerprints } from '../inputs/targets';
import type { Command } from '../network/child';
import { USUAL_PORT, type ConnectOptions, type PageOptions } from '../options';
import { print, tell } from '../terminal';
import { Companion } from './companion';
import { LaunchLink } from './launch-link';
import { listen, type Listeners } from './listen';

export async function serve(
  words: string[],
  command: Command | undefined,
  options: ConnectOptions & PageOptions,
): Promise<number> {
  const stopped = stopRequested();
  // With a config, a word is first of all the name of one of its servers.
  const paths = words.filter((word) => namesFile(word) && !(options.config && /^[\w-]+$/.test(word)));
  const named = namedTargets(
    words.filter((word) => !paths.includes(word)),
    command,
    options,
  );
  const files = await Promise.all(paths.map(checkedFile));
  const companion = new Companion({ ...withFingerprints(named), files });
  print(await servePage(companion, options));
  await stopped;
  // First, or a page would take the end of its servers for their own doing.
  companion.close();
  await companion.site.cached();
  return EXIT.fine;
}

/** Resolves to the lines that tell the user where the page is. */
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
    (page) => `To pair the page at ${page}, paste that address under Companion in its status bar.`,
  );
  return [`Wirelens is at ${url}`, ...pairing].join('\n');
}
