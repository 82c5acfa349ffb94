import { isLoopback, isUnspecified, originOf } from '../address';
import { credentialHeaders } from '../credentials';
import type { Choice } from '../notices';
import type { LiveConnection } from './live-connection';

/** The advertised path on the host that advertised it. A WebSocket address keeps a WebSocket scheme. */
export function onSameHost(advertised: URL, source: URL): URL {
  const scheme = new URL(originOf(source.href)).protocol.replace(
    'http',
    advertised.protocol.startsWith('ws') ? 'ws' : 'http',
  );
  return new URL(`${scheme}//${source.host}${advertised.pathname}${advertised.search}`);
}

/** gRPC has a port of its own, so only the host's name is taken from the source. */
function atSameHostname(advertised: URL, source: URL): URL {
  const url = new URL(advertised);
  const port = url.port || (url.protocol === 'https:' ? '443' : '80');
  url.hostname = source.hostname;
  if (source.protocol === 'https:') url.protocol = source.protocol;
  url.port = port;
  return url;
}

/** Servers often name an address that is right only inside their own container. */
export function isPlausible(advertised: URL, source: URL): boolean {
  if (originOf(advertised.href) === originOf(source.href)) return true;
  if (isUnspecified(advertised)) return false;
  // A remote server must not point us at the user's machine. On the same port, it is just another name for the source.
  if (isLoopback(advertised)) return isLoopback(source) && advertised.port !== source.port;
  const isContainerName = !/[.:]/.test(advertised.hostname);
  const isDowngrade = source.protocol.endsWith('s:') && !/^(https|wss):$/.test(advertised.protocol);
  return !isContainerName && !isDowngrade;
}

/**
 * Decides where requests go when a card or an `endpoint` event names an address. If that is on another origin, a notice
 * tells the user and offers the alternative.
 */
export class AdvertisedAddress {
  readonly #live: LiveConnection;
  readonly #sourceName: string;
  readonly #sourceOrigin: string;
  readonly #advertised: URL;
  readonly #onSourceHost: URL;
  #current: URL;

  constructor(live: LiveConnection, advertised: URL, source: URL, sourceName: string, keepsPort = false) {
    this.#live = live;
    this.#sourceName = sourceName;
    this.#advertised = advertised;
    this.#sourceOrigin = onSameHost(advertised, source).origin;
    this.#onSourceHost = (keepsPort ? atSameHostname : onSameHost)(advertised, source);
    const isUsersChoice = keepsPort && live.trusts(advertised.href);
    this.#current = isUsersChoice || isPlausible(advertised, source) ? advertised : this.#onSourceHost;
    const text = this.#updateNotice();
    if (text) live.note(`the ${sourceName} names another origin`, text);
  }

  get url(): string {
    return this.#current.href;
  }

  #updateNotice(): string | undefined {
    const live = this.#live;
    const isElsewhere = this.#advertised.origin !== this.#onSourceHost.origin;
    const isUntrusted = !live.trusts(this.url);
    const needsTrust = live.router.current.trust !== undefined;
    live.notices.delete('address');
    if (!isElsewhere && !isUntrusted) return undefined;

    const other = this.#current === this.#advertised ? this.#onSourceHost : this.#advertised;
    const choices: Choice[] = [];
    if (isUntrusted) {
      choices.push({ label: `Trust ${this.#current.host}`, take: () => this.#use(this.#current) });
    }
    if (isElsewhere && !isUnspecified(other))
      choices.push({ label: `Use ${other.host}`, take: () => this.#use(other) });
    const caveat = needsTrust
      ? ' once you trust it'
      : credentialHeaders(live).length > 0
        ? ', without your headers'
        : '';
    const text = `The ${this.#sourceName} came from ${this.#sourceOrigin} and names ${this.#advertised.href}. Requests go to ${this.#current.origin}${isUntrusted ? caveat : ''}.`;
    live.notices.set('address', { text, choices });
    return text;
  }

  /** This is recorded, so that the connection's tasks can be picked up after a reload. */
  #trust({ href }: URL): void {
    const { connection, recorder } = this.#live;
    this.#live.trust(href);
    const { route, blindSpots } = connection.vantage;
    const trustedOrigins = [originOf(href)];
    recorder.record({ type: 'route', connection: connection.id, route, blindSpots, trustedOrigins });
  }

  #use(url: URL): void {
    // Choosing the current address means trusting it. Switching to the other one trusts nothing new.
    if (url === this.#current) this.#trust(url);
    const change = url === this.#current ? 'Requests and your headers' : 'Requests';
    this.#current = url;
    this.#live.note('endpoint changed', `${change} now go to ${url.origin}.`);
    this.#updateNotice();
  }
}
