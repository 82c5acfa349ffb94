import { isLoopback, isUnspecified } from '../net/address';
import type { Notice } from '../net/driver';
import type { Line } from '../net/line';

/** Where an agent's requests go. Cards often name an address that is right only inside their own container. */
export class Endpoint {
  readonly #line: Line;
  readonly #advertised: URL;
  /** The advertised path on the origin that served the card. */
  readonly #besideCard: URL;
  #current: URL;

  constructor(line: Line, advertised: URL, cardUrl: URL) {
    this.#line = line;
    this.#advertised = advertised;
    this.#besideCard = new URL(`${cardUrl.origin}${advertised.pathname}${advertised.search}`);
    this.#current = isPlausible(advertised, cardUrl) ? advertised : this.#besideCard;
    const notice = this.notice();
    if (notice) line.note('the card names another origin', notice.text);
  }

  get url(): string {
    return this.#current.href;
  }

  notice(): Notice | undefined {
    const { trustedOrigins, userHeaders } = this.#line;
    const { origin } = this.#current;
    const isElsewhere = this.#advertised.origin !== this.#besideCard.origin;
    const withholdsHeaders = userHeaders.length > 0 && !trustedOrigins.has(origin);
    if (!isElsewhere && !withholdsHeaders) return undefined;
    const other = this.#other();
    return {
      text: `The card came from ${this.#besideCard.origin} and names ${this.#advertised.href}. Requests go to ${origin}${withholdsHeaders ? ', without your headers' : ''}.`,
      choices: [
        ...(isElsewhere && !isUnspecified(other) ? [{ id: 'switch', label: `Use ${other.host}` }] : []),
        ...(withholdsHeaders ? [{ id: 'trust', label: 'Allow my headers there' }] : []),
      ],
    };
  }

  choose(choice: string): void {
    if (choice === 'switch') this.#current = this.#other();
    if (choice === 'trust') this.#line.trustedOrigins.add(this.#current.origin);
    const change = choice === 'trust' ? 'Your headers' : 'Requests';
    this.#line.note('endpoint changed', `${change} now go to ${this.#current.origin}.`);
  }

  #other(): URL {
    return this.#current === this.#advertised ? this.#besideCard : this.#advertised;
  }
}

function isPlausible(advertised: URL, cardUrl: URL): boolean {
  if (advertised.origin === cardUrl.origin) return true;
  if (isUnspecified(advertised)) return false;
  // A remote card must not aim the page at the user's own machine; and on one port, 127.0.0.1 is localhost.
  if (isLoopback(advertised)) return isLoopback(cardUrl) && advertised.port !== cardUrl.port;
  const isContainerName = !/[.:]/.test(advertised.hostname);
  const isDowngrade = cardUrl.protocol === 'https:' && advertised.protocol === 'http:';
  return !isContainerName && !isDowngrade;
}
