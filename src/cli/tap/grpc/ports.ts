import { buffer } from 'node:stream/consumers';
import { bindingNamed } from '../../../core/a2a/bindings';
import { interfacesOf, type AgentInterface } from '../../../core/a2a/card/card';
import type { Header } from '../../../core/capture/records';
import { Json } from '../../../core/json/json';
import { asHttp, isCardUrl, isLoopback, isUnspecified } from '../../../core/net/address';
import { isPlausible } from '../../../core/net/client/advertised-address';
import type { HttpClient } from '../../network/http-client';
import type { TapLog } from '../log';

interface Tap {
  server: URL;
  headers: Header[];
  log: TapLog;
  http: HttpClient;
}

interface Known {
  port: string;
  /** Two, until a dial has shown whether `host:port` has TLS. */
  origins: URL[];
  card: Json;
}

export const MAX_CARD_BYTES = 1 << 20;
const CARD_MS = 3000;
const WELL_KNOWN = '/.well-known/agent-card.json';

export const isGrpcInterface = ({ binding }: AgentInterface): boolean =>
  bindingNamed(binding)?.transport === 'grpc';

/** Where the agent serves gRPC. Only its card tells, and that is usually another port than the card's own. */
export class GrpcPorts {
  readonly #server: URL;
  readonly #tap: Tap;
  /** By the version of A2A, which a call's path shows. */
  readonly #known = new Map<string, Known>();
  #asking: Promise<void> | undefined;
  #isInDoubt = true;

  constructor(tap: Tap) {
    this.#server = asHttp(tap.server);
    this.#tap = tap;
  }

  /** Sends later calls to this interface of a card, or returns why not. */
  adopt({ url: address, binding, version }: AgentInterface, card: Json): string | undefined {
    const server = this.#server;
    const urls = bindingNamed(binding)!.resolveUrls(address, server.href);
    const [advertised] = urls;
    if (!advertised) return 'it is no address that the tap can dial';
    if (!isOnHostOf(server, advertised)) return `the tap dials no other host than ${server.hostname}`;
    if (server.protocol === 'https:' && advertised.protocol === 'http:' && this.#tap.headers.length > 0)
      return 'your --header would go there unencrypted';
    // A failed handshake must not make the tap send a client's credentials over the network in the clear.
    const needsTls = advertised.protocol === 'https:' && !isLoopback(server);
    const origins = (needsTls ? [advertised] : urls).map(({ origin }) =>
      Object.assign(new URL(origin), { hostname: server.hostname }),
    );
    const earlier = this.#known.get(version);
    // A later card of the same agent may well name a new port.
    const isRival = earlier && (earlier.card === card || nameOf(earlier.card) !== nameOf(card));
    if (isRival && earlier.port !== portOf(advertised))
      return `the tap sends gRPC to port ${earlier.port}, and could not tell the calls apart`;
    const isSame = origins.some(({ href }) => href === earlier?.origins[0]!.href);
    if (!isSame) for (const { href } of origins) this.#tap.http.dialer.addNamedServer(href);
    const kept = isSame && !this.#isInDoubt ? earlier!.origins : origins;
    this.#known.set(version, { port: portOf(advertised), origins: kept, card });
    this.#isInDoubt = false;
    return undefined;
  }

  /** A client may have its card from elsewhere, or from the tap's last run, so the tap may have to ask for it. */
  async originFor(version: string | undefined, dial: (origin: URL) => Promise<unknown>): Promise<URL> {
    if (this.#isInDoubt) await (this.#asking ??= this.#askForCard());
    const known = this.#find(version);
    if (!known) return new URL(this.#server.origin);
    const { origins } = known;
    if (origins.length === 1) return origins[0]!;
    for (const origin of origins) {
      if (!(await dial(origin).catch(() => false))) continue;
      [known.origins, this.#isInDoubt] = [[origin], false];
      return origin;
    }
    // Its failure tells more, such as what is wrong with a certificate.
    return origins.find(({ protocol }) => protocol === 'https:')!;
  }

  /** A dial has failed. The agent may have started again on another port. */
  doubt(): void {
    this.#isInDoubt = true;
  }

  #find(version = ''): Known | undefined {
    const [any] = this.#known.values();
    return this.#known.get(version) ?? any;
  }

  async #askForCard(): Promise<void> {
    const server = this.#server;
    const before = this.#find()?.port ?? portOf(server);
    const paths = isCardUrl(server)
      ? [server.pathname]
      : [server.pathname.replace(/\/$/, '') + WELL_KNOWN, WELL_KNOWN];
    const signal = AbortSignal.timeout(CARD_MS);
    for (const path of new Set(paths)) {
      const card = await this.#cardAt(path, signal).catch(() => undefined);
      if (!card) continue;
      for (const entry of interfacesOf(card).filter(isGrpcInterface)) this.adopt(entry, card);
      break;
    }
    [this.#isInDoubt, this.#asking] = [false, undefined];
    const port = this.#find()?.port ?? before;
    if (port !== before)
      this.#tap.log.note(
        'the tap asked for the card',
        `The card puts gRPC at port ${port}, so calls go there.`,
      );
  }

  async #cardAt(target: string, signal: AbortSignal): Promise<Json | undefined> {
    const { http, headers } = this.#tap;
    const url = new URL(this.#server.origin + target);
    const { head, body } = await http.send({ method: 'GET', url, target, headers, body: undefined }, signal);
    let size = 0;
    body.on('data', (bytes: Buffer) => (size += bytes.length) > MAX_CARD_BYTES && body.destroy());
    const text = (await buffer(body)).toString();
    return head.status === 200 ? Json.tryParse(text) : undefined;
  }
}

const portOf = ({ port, protocol }: URL): string => port || (protocol === 'https:' ? '443' : '80');

const nameOf = (card: Json): string => card.get('name').text;

/** An address that is right only inside the agent's container, such as 0.0.0.0, stands for the agent's host too. */
function isOnHostOf(server: URL, advertised: URL): boolean {
  if (advertised.hostname === server.hostname || isLoopback(advertised) || isUnspecified(advertised))
    return true;
  return !isPlausible(new URL(`https://${advertised.host}`), server);
}
