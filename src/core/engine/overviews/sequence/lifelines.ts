import type { Connection } from '../../../model/connection';
import { serverKey } from '../../../model/hops/call-tree';
import { nameKey, serverNamesOf, type Caller } from '../../../model/hops/callers';
import type { Model } from '../../../model/model';
import { shortNameOf } from '../../connections/view';

export interface Lifeline {
  name: string;
  /** Those of the connections to it. A caller that serves nobody has none. */
  ordinals: number[];
}

/** The indices of an arrow's two lifelines. */
export interface Ends {
  client: number;
  server: number;
}

/** A client may give a new name with every request. Past this many, callers share a lifeline. */
const MAX_CALLERS = 12;

/** Who takes part in a diagram. An agent that is both called and calling has one lifeline. */
export class Lifelines {
  /** Those who only call come first, and each server after those who call it. */
  readonly all: Lifeline[];
  /** By ordinal, which an audit and a sign-in share with the connection that they serve. */
  readonly #servers = new Map<number, Lifeline>();
  readonly #byName = new Map<string, Set<Lifeline>>();
  readonly #clients = new Map<string, Lifeline>();
  readonly #ends = new Map<Caller, [client: Lifeline, server: Lifeline]>();

  constructor(model: Model, callers: Caller[]) {
    this.#addServers(model.servers);
    const callees = new Map<Lifeline, Set<Lifeline>>();
    for (const caller of new Set(callers)) {
      const { ordinal, record, name } = caller.connection;
      const server = this.#servers.get(ordinal) ?? this.#addServer(caller.connection);
      const client = this.#lifelineOf(caller, server);
      // An app talks to its host, and never to its server.
      this.#ends.set(caller, [client, record.appOf ? this.#clientAt(' app', name) : server]);
      callees.set(client, (callees.get(client) ?? new Set()).add(server));
    }
    const ends = new Set([...this.#ends.values()].flat());
    const servers = [...new Set(this.#servers.values())].filter((server) => ends.has(server));
    this.all = [...this.#clients.values(), ...callersFirst(servers, callees)];
  }

  endsOf(caller: Caller): Ends {
    const [client, server] = this.#ends.get(caller)!;
    return { client: this.all.indexOf(client), server: this.all.indexOf(server) };
  }

  #addServers(connections: Connection[]): void {
    // Of the attempts that share a number, the latest knows the server's name.
    const latest = new Map(connections.map((connection) => [connection.ordinal, connection]));
    const byKey = new Map<string, Lifeline>();
    for (const connection of latest.values()) {
      // A tap and the user's own connection may lead to one server, which only the tap has a `--name` for.
      const keys = [serverKey(connection), `${shortNameOf(connection)} ${connection.place}`];
      const lifeline = this.#addServer(connection, keys.map((key) => byKey.get(key)).find(Boolean));
      for (const key of keys) byKey.set(key, lifeline);
    }
  }

  #addServer(connection: Connection, known?: Lifeline): Lifeline {
    const lifeline = known ?? { name: shortNameOf(connection), ordinals: [] };
    lifeline.ordinals.push(connection.ordinal);
    this.#servers.set(connection.ordinal, lifeline);
    for (const name of serverNamesOf(connection))
      this.#byName.set(name, (this.#byName.get(name) ?? new Set()).add(lifeline));
    return lifeline;
  }

  #lifelineOf({ isWirelens, name, product }: Caller, called: Lifeline): Lifeline {
    const namesakes = [...(this.#byName.get(nameKey(name ?? '')) ?? [])].filter((one) => one !== called);
    if (name && namesakes.length === 1) return namesakes[0]!;
    let label = isWirelens ? 'Wirelens' : (name ?? product ?? 'Client');
    // A tapped client that calls itself Wirelens is another copy, and not this one.
    let key = isWirelens ? ' own' : nameKey(label);
    if (!isWirelens && !this.#clients.has(key) && this.#clients.size >= MAX_CALLERS)
      [key, label] = [' others', 'Other clients'];
    return this.#clientAt(key, label);
  }

  #clientAt(key: string, name: string): Lifeline {
    if (!this.#clients.has(key)) this.#clients.set(key, { name, ordinals: [] });
    return this.#clients.get(key)!;
  }
}

/** Keeps the order of the servers, except that each follows its callers. Of two that call each other, one must lead. */
function callersFirst(servers: Lifeline[], callees: Map<Lifeline, Set<Lifeline>>): Lifeline[] {
  const [seen, ordered] = [new Set<Lifeline>(), [] as Lifeline[]];
  const calling = servers.filter((server) => callees.has(server));
  function place(server: Lifeline): void {
    if (seen.has(server)) return;
    seen.add(server);
    for (const caller of calling) if (callees.get(caller)!.has(server)) place(caller);
    ordered.push(server);
  }
  for (const server of servers) place(server);
  return ordered;
}
