import { isLoopback, isUnspecified, originOf } from '../address';
import { credentialHeaders } from '../credentials/index';
import type { Choice } from '../notices';
import type { LiveConnection } from './live-connection';

/** The same path on another's host. A WebSocket address stays one. */
export function beside(advertised: URL, source: URL): URL {
  const scheme = new URL(originOf(source.href)).protocol.replace(
    'http',
    advertised.protocol.startsWith('ws') ? 'ws' : 'http',
  );
  return new URL(`${scheme}//${source.host}${advertised.pathname}${advertised.search}`);
}

/** Servers often name an address that is right only inside their own container. */
export function isPlausible(advertised: URL, source: URL): boolean {
  if (originOf(advertised.href) === originOf(source.href)) return true;
  if (isUnspecified(advertised)) return false;
  // A remote server must not aim us at the user's own machine; and on one port, 127.0.0.1 is localhost.
  if (isLoopback(advertised)) return isLoopback(source) && advertised.port !== source.port;
  const isContainerName = !/[.:]/.test(advertised.hostname);
  const isDowngrade = source.protocol.endsWith('s:') && !/^(https|wss):$/.test(advertised.protocol);
  return !isContainerName && !isDowngrade;
}

/** Where requests go, given an address that a card or an `endpoint` event names. The user is told, and has the say. */
export class AdvertisedAddress {
  readonly #live: LiveConnection;
  readonly #sourceName: string;
  readonly #advertised: URL;
  readonly #beside: URL;
  #current: URL;

  constructor(live: LiveConnection, advertised: URL, source: URL, sourceName: string) {
    this.#live = live;
    this.#sourceName = sourceName;
    this.#advertised = advertised;
    this.#beside = beside(advertised, source);
    this.#current = isPlausible(advertised, source) ? advertised : this.#beside;
    const text = this.#post();
    if (text) live.note(`the ${sourceName} names another origin`, text);
  }

  get url(): string {
    return this.#current.href;
  }

  #post(): string | undefined {
    const live = this.#live;
    const isElsewhere = this.#advertised.origin !== this.#beside.origin;
    const isUntrusted = !live.trusts(this.url);
    const needsLeave = live.router.current.trust !== undefined;
    live.notices.delete('address');
    if (!isElsewhere && !isUntrusted) return undefined;

    const other = this.#current === this.#advertised ? this.#beside : this.#advertised;
    const choices: Choice[] = [];
    if (isUntrusted) {
      choices.push({ label: `Trust ${this.#current.host}`, take: () => this.#use(this.#current) });
    }
    if (isElsewhere && !isUnspecified(other))
      choices.push({ label: `Use ${other.host}`, take: () => this.#use(other) });
    const caveat = needsLeave
      ? ' once you trust it'
      : credentialHeaders(live).length > 0
        ? ', without your headers'
        : '';
    const text = `The ${this.#sourceName} came from ${this.#beside.origin} and names ${this.#advertised.href}. Requests go to ${this.#current.origin}${isUntrusted ? caveat : ''}.`;
    live.notices.set('address', { text, choices });
    return text;
  }

  #use(url: URL): void {
    // Switching alone lets no credentials go anywhere new.
    if (url === this.#current) this.#live.trust(url.href);
    const change = url === this.#current ? 'Requests and your headers' : 'Requests';
    this.#current = url;
    this.#live.note('endpoint changed', `${change} now go to ${url.origin}.`);
    this.#post();
  }
}
