import { headerValue, sessionIn } from '../../capture/headers';
import type { Connection } from '../connection';
import type { Exchange } from '../exchanges/exchange';
import type { Model } from '../model';
import type { Operation } from '../operations/operation';
import { oneLine } from '../phrases';

/** One client of one connection. It may get its name later, as a stdio client does with its first message. */
export interface Caller {
  connection: Connection;
  /** Wirelens itself, which may also act on a tapped task. */
  isWirelens: boolean;
  /** The user's name for it, or else its own. */
  name: string | undefined;
  /** The product in its User-Agent. That is often a library, such as `node`, which many callers share. */
  product: string | undefined;
}

/** `Quoting Agent` on a card and `quoting-agent` in a client are the same name. */
export const nameKey = (name: string): string => name.toLowerCase().replace(/[\s_-]+/g, '');

/** The keys of the names by which a caller may be this connection's server. */
export const serverNamesOf = ({ record, identity }: Connection): string[] => [
  ...new Set([record.name, identity?.name].flatMap((name) => (name ? nameKey(name) : []))),
];

/** Works out who sent each request. It reads each exchange once, however often it is asked. */
export class Callers {
  readonly #model: Model;
  readonly #byKey = new Map<string, Caller>();
  readonly #byExchange = new Map<Exchange, Caller>();
  /** In the order in which they were sent. */
  readonly #requests = new Map<Operation, Exchange[]>();
  readonly #firstOf = new Map<Connection, Caller>();
  /** The handshakes whose answers may yet bring a session id. */
  readonly #greetings = new Set<Exchange>();

  constructor(model: Model) {
    this.#model = model;
  }

  /** Reads the exchanges that are new. */
  update(): void {
    const fresh = this.#model.exchanges.from(this.#byExchange.size);
    if (fresh.length > 0) for (const exchange of this.#greetings) this.#noteSession(exchange);
    for (const exchange of fresh) {
      const { operation } = exchange;
      const caller = this.#identify(exchange);
      this.#byExchange.set(exchange, caller);
      if (!this.#firstOf.has(caller.connection)) this.#firstOf.set(caller.connection, caller);
      if (caller.name && !caller.isWirelens) this.#noteSession(exchange);
      if (operation && !this.#requests.get(operation)?.push(exchange))
        this.#requests.set(operation, [exchange]);
    }
  }

  requestsOf(operation: Operation): Exchange[] {
    return this.#requests.get(operation) ?? [];
  }

  /** The caller of an exchange, or else of an operation, or else the connection's first. */
  of(connection: Connection, operation?: Operation, exchange?: Exchange): Caller {
    const request = exchange ?? (operation && this.requestsOf(operation)[0]);
    return (
      (request && this.#byExchange.get(request)) ??
      this.#firstOf.get(connection) ??
      this.#intern(connection, !connection.record.isObserved)
    );
  }

  /** The name of a tapped connection's client, unless it has had several. */
  soleNameAt(connection: Connection): string | undefined {
    const first = this.#firstOf.get(connection);
    const callers = [...this.#byKey.values(), ...(first?.name ? [first] : [])];
    const own = callers.filter((caller) => caller.connection === connection && !caller.isWirelens);
    return new Set(own.map(({ name }) => name)).size === 1 ? own[0]!.name : undefined;
  }

  wirelensAt(connection: Connection): Caller {
    return this.#intern(connection, true);
  }

  #identify(exchange: Exchange): Caller {
    const { request, call, carrier } = exchange;
    const connection = this.#model.connections.get(request.connection)!;
    if (!request.isObserved) return this.#intern(connection, true);
    if (connection.record.caller) return this.#intern(connection, false);

    const said = call && request.protocol && this.#model.protocols[request.protocol].clientNameOf?.(call);
    const name = (said && oneLine(said)) || undefined;
    const product = /^[^\s/]{1,40}/.exec(headerValue(request.headers, 'user-agent') ?? '')?.[0];
    const known = carrier ? this.#byExchange.get(carrier) : this.#byKey.get(sessionKey(exchange, request));
    if (known && !known.isWirelens && (!name || !known.name || known.name === name)) {
      known.name ??= name;
      return known;
    }
    // A channel, or the stream of HTTP+SSE, is opened before its client has said who it is.
    if (!name && (request.channel || (!call && request.method === 'GET')))
      return { connection, isWirelens: false, name, product };
    return this.#intern(connection, false, name, product);
  }

  #noteSession(exchange: Exchange): void {
    const { request, response, close, carrier } = exchange;
    if (carrier || sessionIn(request.headers)) return;
    if (!response && !close) return void this.#greetings.add(exchange);
    this.#greetings.delete(exchange);
    if (response && sessionIn(response.headers))
      this.#byKey.set(sessionKey(exchange, response), this.#byExchange.get(exchange)!);
  }

  #intern(connection: Connection, isWirelens: boolean, said?: string, product?: string): Caller {
    const name = isWirelens ? undefined : (connection.record.caller ?? said);
    const key = JSON.stringify([connection.id, isWirelens, name, product]);
    if (!this.#byKey.has(key)) this.#byKey.set(key, { connection, isWirelens, name, product });
    return this.#byKey.get(key)!;
  }
}

const sessionKey = ({ request }: Exchange, { headers }: Pick<Exchange['request'], 'headers'>): string =>
  `${request.connection} ${sessionIn(headers) ?? ''}`;
