/** The page that a tap serves: alone, or as the host of the user's other taps while there is no companion. */
import { setTimeout as sleep } from 'node:timers/promises';
import { Companion } from '../companion/companion';
import { openPage, servePage, type Page } from '../companion/serve-page';
import { USUAL_PORT, type PageOptions } from '../options';
import type { GateFile } from './gate-file';

/** A host that was killed may lose its socket a moment before its port. */
const PORT_RETRY_MS = 50;

export interface OwnPage extends Page {
  companion: Companion;
}

export interface OwnPageOptions extends PageOptions {
  gate?: GateFile;
}

async function start(options: OwnPageOptions, ports: number[] | undefined, token?: string): Promise<OwnPage> {
  const companion = new Companion({ token, gate: options.gate });
  return { companion, ...(await servePage(companion, options, ports)) };
}

/** `lastPage` is the address that the last host had. If its port was not the usual one, a page may be waiting there. */
export async function serveOwnPage(options: OwnPageOptions, lastPage?: string): Promise<OwnPage> {
  const lastPort = lastPage === undefined ? [] : [Number(new URL(lastPage).port)];
  const page = await start(options, options.port === undefined ? [USUAL_PORT, ...lastPort, 0] : undefined);
  openPage(page, options);
  return page;
}

/** Goes on at the address of a tap that has just ended, which every tap has printed. The token is for that port alone. */
export function inheritPage(options: OwnPageOptions, address: string): Promise<OwnPage> {
  const { port, hash } = new URL(address);
  const inherit = (): Promise<OwnPage> => start(options, [Number(port)], hash.replace('#token=', ''));
  return inherit()
    .catch(() => sleep(PORT_RETRY_MS).then(inherit))
    .catch(() => serveOwnPage({ ...options, open: false }));
}
