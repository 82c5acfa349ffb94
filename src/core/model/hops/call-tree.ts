import type { Connection } from '../connection';
import type { Exchange } from '../exchanges/exchange';
import type { Model } from '../model';
import type { Operation } from '../operations/operation';
import { isActive, isUnfinished, isWaiting } from '../operations/states';
import { Callers, nameKey, serverNamesOf } from './callers';
import { parentsOf, type Hop, type Parent } from './parents';
import { answeredTraceOf, traceContextOf, type TraceContext } from './trace-context';

export interface Branch {
  operation: Operation;
  parent: Parent | undefined;
  depth: number;
}

/** A task that is polled for hours may have a new trace for every poll. */
const MAX_TRACES = 32;

/** Equal for the connections to one server: those that the user named alike, or that share a name and an address. */
export const serverKey = ({ record, identity, place }: Connection): string =>
  record.name ? nameKey(record.name) : `${identity?.name} ${place}`;

/** The operations, each under the one that caused it. */
export class CallTree {
  readonly #model: Model;
  readonly #callers: Callers;
  readonly #contexts = new Map<Exchange, TraceContext | undefined>();
  #branches: Branch[] = [];
  #recordsRead = 0;
  #signature = '';

  constructor(model: Model) {
    this.#model = model;
    this.#callers = new Callers(model);
  }

  /** Each operation is followed by those that it caused. Siblings come oldest first. */
  get branches(): Branch[] {
    const records = this.#model.rowsBefore.length;
    if (records === this.#recordsRead) return this.#branches;
    this.#recordsRead = records;
    this.#callers.update();
    const operations = [...this.#model.operations.values()];
    const signature = this.#signatureOf(operations);
    if (signature !== this.#signature) this.#branches = inTreeOrder(operations, this.#parents(operations));
    this.#signature = signature;
    return this.#branches;
  }

  /** Most records, such as a flood of events, change nothing that the tree depends on. */
  #signatureOf(operations: Operation[]): string {
    let [steps, requests] = [0, 0];
    for (const operation of operations) {
      const sent = this.#callers.requestsOf(operation);
      steps += operation.trail.length;
      requests += sent.length + sent.filter(({ response }) => response).length;
    }
    return [operations.length, steps, requests, ...this.#model.servers.map(serverKey)].join();
  }

  #parents(operations: Operation[]): Map<Operation, Parent> {
    const { servers, connections } = this.#model;
    if (servers.length < 2 || !servers.some(({ record }) => record.isObserved)) return new Map();
    const named = new Map(
      Array.from(connections, ([id, connection]) => [
        id,
        { connection, server: serverKey(connection), serverNames: serverNamesOf(connection) },
      ]),
    );
    const hops = operations.flatMap((operation): Hop | [] => {
      const requests = this.#callers.requestsOf(operation);
      if (requests.length === 0) return [];
      const { connection, server, serverNames } = named.get(operation.connection)!;
      const { isWirelens, name, product } = this.#callers.of(connection, operation);
      const traces = requests.flatMap(
        (request) => this.#contextOf(request)?.traceId ?? answeredTraceOf(request) ?? [],
      );
      return {
        operation,
        server,
        serverNames,
        isServerNamed: !!connection.record.name,
        caller: isWirelens
          ? undefined
          : { name: name && nameKey(name), isNamedByUser: !!connection.record.caller, product },
        context: this.#contextOf(requests[0]!),
        traces: [...new Set([...traces.slice(0, 1), ...traces.slice(-MAX_TRACES)])],
        from: operation.trail[0]!.at,
        lateBy: requests[0]!.request.lateBy ?? 0,
        until: isUnfinished(operation.state) ? Infinity : operation.trail.at(-1)!.at,
        work: workOf(operation, requests),
      };
    });
    return parentsOf(hops);
  }

  #contextOf(exchange: Exchange): TraceContext | undefined {
    if (!this.#contexts.has(exchange)) this.#contexts.set(exchange, traceContextOf(exchange));
    return this.#contexts.get(exchange);
  }
}

/** A wait ends with the last request that was sent during it, since a server may act on an answer before it says so. */
function workOf({ trail }: Operation, requests: Exchange[]): Hop['work'] {
  let sent = 0;
  return trail.flatMap(({ state, at }, index): Hop['work'] => {
    const end = trail[index + 1]?.at ?? Infinity;
    if (isActive(state)) return [[at, end]];
    while (sent < requests.length && requests[sent]!.request.at <= end) sent++;
    const last = requests[sent - 1];
    // A poll leaves the task waiting, and is over once it has been answered.
    const isAnswer = last && last.request.at > at && (end < Infinity || !last.call?.answered);
    return isWaiting(state) && isAnswer ? [[last.request.at, end]] : [];
  });
}

function inTreeOrder(operations: Operation[], parents: Map<Operation, Parent>): Branch[] {
  const children = new Map<Operation | undefined, Operation[]>();
  for (const operation of operations) {
    const parent = parents.get(operation)?.operation;
    if (!children.get(parent)?.push(operation)) children.set(parent, [operation]);
  }
  // Agents that call each other without end would overflow the call stack.
  const [branches, stack]: [Branch[], Branch[]] = [[], []];
  const stackUp = (parent: Operation | undefined, depth: number): void => {
    for (const operation of children.get(parent)?.reverse() ?? [])
      stack.push({ operation, parent: parents.get(operation), depth });
  };
  stackUp(undefined, 0);
  for (let branch = stack.pop(); branch; branch = stack.pop()) {
    branches.push(branch);
    stackUp(branch.operation, branch.depth + 1);
  }
  return branches;
}
