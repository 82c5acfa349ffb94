/**
 * Which operation caused which. A traced agent puts spans that we never see between the call that it gets and those
 * that it makes, so a parent's id says little. What counts is the trace, who the caller is, and what was running.
 */
import type { Operation } from '../operations/operation';

export interface Parent {
  operation: Operation;
  /** `time` is an inference. */
  by: 'trace' | 'time';
}

/** What is known of an operation as a cause and as an effect. */
export interface Hop {
  operation: Operation;
  /** Equal for all connections to one server. */
  server: string;
  serverNames: string[];
  /** The user has named its server, as opposed to the server naming itself. */
  isServerNamed: boolean;
  /** Absent if the user sent it, so that nothing else can have caused it. */
  caller: { name: string | undefined; isNamedByUser: boolean; product: string | undefined } | undefined;
  /** The `traceparent` of its first request. */
  context: { traceId: string; parentSpanId: string } | undefined;
  /** Every trace that its requests were part of. An answer to a question may come in another than the first. */
  traces: string[];
  from: number;
  /** It may have begun this much earlier, or else the tap's clock differs from the page's. */
  lateBy: number;
  /** Infinite while it is unfinished. */
  until: number;
  /** When its server was at work on it, as opposed to waiting for an answer. */
  work: [from: number, until: number][];
}

type Cause = [parent: Hop, by: Parent['by']];

/** Sets of hops by key, which a sweep over time keeps up to date. */
class Groups {
  readonly #sets = new Map<string, Set<Hop>>();

  set(keys: string[], hop: Hop, isIn: boolean): void {
    for (const key of keys) {
      const set = this.#sets.get(key) ?? new Set();
      if (isIn) this.#sets.set(key, set.add(hop));
      else if (set.delete(hop) && set.size === 0) this.#sets.delete(key);
    }
  }

  has(key: string): boolean {
    return this.#sets.has(key);
  }

  /** Of two candidates, neither is the answer. */
  only(key: string): Hop | undefined {
    const set = this.#sets.get(key);
    return set?.size === 1 ? set.values().next().value : undefined;
  }
}

/** The parent of each hop that has one. A parent always began before its child, so there is no cycle. */
export function parentsOf(hops: Hop[]): Map<Operation, Parent> {
  const sweep = new Sweep(hops);
  // The sort is stable, so of two hops that began at once, the one that was recorded first comes first.
  const events = hops.flatMap((hop): [at: number, () => void][] => [
    [hop.lateBy > 0 ? hop.from - hop.lateBy : Infinity, () => sweep.foresee(hop)],
    [hop.from, () => sweep.begin(hop)],
    ...hop.work.flatMap(([from, until]): [number, () => void][] => [
      [from, () => sweep.setWorking(hop, true)],
      [until, () => sweep.setWorking(hop, false)],
    ]),
    [hop.until, () => sweep.setRunning(hop, false)],
  ]);
  for (const [, happen] of events.filter(([at]) => at < Infinity).sort(([a], [b]) => a - b)) happen();
  return sweep.parents;
}

/** The keys for a hop's traces at its server, and for the very `traceparent` that its server got. */
const tracedKeys = ({ serverNames, traces, context }: Hop): string[] =>
  serverNames.flatMap((name) => [
    ...traces.map((trace) => `${trace} ${name}`),
    ...(context ? [`${context.traceId}-${context.parentSpanId} ${name}`] : []),
  ]);

class Sweep {
  readonly parents = new Map<Operation, Parent>();
  /** By the key of a name, the servers that have it. */
  readonly #servers = new Map<string, Set<string>>();
  /** These two are by `tracedKeys`. */
  readonly #begun = new Groups();
  readonly #running = new Groups();
  /** By trace: the running hops that nothing in that trace is known to have caused. */
  readonly #roots = new Groups();
  /** These two are by the server's name. */
  readonly #working = new Groups();
  readonly #workingUntraced = new Groups();
  /** By trace and caller: the parent that an earlier call was inferred to have, which its siblings share. */
  readonly #inferred = new Map<string, Hop>();

  /** What the cause of a late hop was at the time that its tap gave. */
  readonly #foreseen = new Map<Hop, Cause | undefined>();

  constructor(hops: Hop[]) {
    for (const { serverNames, server } of hops)
      for (const name of serverNames)
        this.#servers.set(name, (this.#servers.get(name) ?? new Set()).add(server));
  }

  foresee(hop: Hop): void {
    this.#foreseen.set(hop, this.#causeOf(hop));
  }

  begin(hop: Hop): void {
    const [early, late] = [this.#foreseen.get(hop), this.#causeOf(hop)];
    const isDoubtful = late?.[1] === 'time' && early && early[0] !== late[0];
    const [parent, by] = (isDoubtful ? undefined : (late ?? early)) ?? [];
    if (parent && by === 'time' && hop.context)
      this.#inferred.set(`${hop.context.traceId} ${hop.caller?.name}`, parent);
    if (parent && by) this.parents.set(hop.operation, { operation: parent.operation, by });
    this.#begun.set(tracedKeys(hop), hop, true);
    this.setRunning(hop, true, parent);
  }

  setRunning(hop: Hop, isRunning: boolean, parent?: Hop): void {
    this.#running.set(tracedKeys(hop), hop, isRunning);
    const rootOf = hop.traces.filter((trace) => !parent?.traces.includes(trace));
    this.#roots.set(rootOf, hop, isRunning);
  }

  setWorking(hop: Hop, isWorking: boolean): void {
    this.#working.set(hop.serverNames, hop, isWorking);
    if (hop.traces.length === 0) this.#workingUntraced.set(hop.serverNames, hop, isWorking);
  }

  #causeOf(hop: Hop): Cause | undefined {
    const { caller, context } = hop;
    if (!caller) return undefined;
    const servers = this.#servers.get(caller.name ?? '');
    // A client may well have the same name as the one server that it calls.
    const name = servers && servers.size > Number(servers.has(hop.server)) ? caller.name : undefined;
    const isOther = (found: Hop | undefined): found is Hop => !!found && found.server !== hop.server;
    if (!context) {
      const task = name === undefined ? undefined : this.#working.only(name);
      return isOther(task) ? [task, 'time'] : undefined;
    }
    if (name === undefined) return this.#rootFor(hop, context.traceId);

    const key = `${context.traceId} ${name}`;
    if (this.#begun.has(key)) {
      const task =
        this.#running.only(key) ??
        // An agent that is not traced itself may pass on the `traceparent` that it got.
        this.#running.only(`${context.traceId}-${context.parentSpanId} ${name}`) ??
        // Work may go on after its task has been answered.
        this.#begun.only(key);
      return isOther(task) ? [task, 'trace'] : this.#rootFor(hop, context.traceId);
    }
    // The caller began this trace itself, so a task that came with another trace is not the cause.
    const earlier = this.#inferred.get(key);
    const task = earlier && earlier.until >= hop.from ? earlier : this.#workingUntraced.only(name);
    return isOther(task) ? [task, 'time'] : this.#rootFor(hop, context.traceId);
  }

  /** If the hop that made a call is not known, the trace's one running root still caused it, directly or not. */
  #rootFor(hop: Hop, trace: string): Cause | undefined {
    const root = this.#roots.only(trace);
    if (!root || root.server === hop.server) return undefined;
    const [ours, theirs] = [hop.caller!, root.caller];
    if (!theirs || ours.name !== theirs.name) return [root, this.#mayBeBeside(hop, root) ? 'time' : 'trace'];
    // Calls that one client makes at once are siblings.
    if (ours.name !== undefined) return undefined;
    if (ours.product !== theirs.product) return [root, 'trace'];
    // Nothing tells the two callers apart. Under one span they may as well be siblings, and a child ends first.
    const isSameSpan = hop.context!.parentSpanId === root.context?.parentSpanId;
    return !isSameSpan && hop.until <= root.until ? [root, 'time'] : undefined;
  }

  /** The trace began above the root, and the caller is known to be another server, which nothing shows to work for the root. */
  #mayBeBeside({ caller, context }: Hop, root: Hop): boolean {
    const { name = '', isNamedByUser } = caller!;
    const isAnother = this.#servers.has(name) || (isNamedByUser && root.isServerNamed);
    const isInTrace = this.#begun.has(`${context!.traceId} ${name}`);
    return !!root.caller && root.context?.traceId === context!.traceId && isAnother && !isInTrace;
  }
}
