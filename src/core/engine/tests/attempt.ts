/** One test while it runs: sends its request, makes its moves at the right moments, and waits for its outcome. */
import { messageIn } from '../../formats/project/message';
import { RACE_MS } from '../../model/checks/race';
import { isWindingUp } from '../../model/exchanges/exchange';
import type { Operation } from '../../model/operations/operation';
import { isActive, isFinal, isWaiting } from '../../model/operations/states';
import { controllerOf, type EngineContext } from '../context';
import { addresseeOf } from '../conversations';
import { commandApi, type CommandApi } from '../operations/commands';
import type { Handles } from './handles';
import type { Purpose } from './names';
import type { Move, Test } from './types';

const LEAST_PATIENCE_MS = 30_000;
/** A server may be this many times slower than it was. */
const SLOWDOWN = 5;
/** Where the server had said nothing yet, a move waits only until the request has surely arrived. */
const ARRIVAL_MS = 250;

export interface Watcher {
  /** Resolves to whether the condition came true in time. */
  until(condition: () => boolean, milliseconds: number): Promise<boolean>;
  /** How many messages the server has sent about an operation. */
  heard(operation: Operation): number;
}

export class Attempt {
  readonly #commands: CommandApi;
  readonly startedAt: number;
  operation!: Operation;
  /** When the request or the last move was sent, in the capture and now. */
  #last: [then: number, now: number];

  constructor(
    readonly context: EngineContext,
    readonly test: Test,
    readonly purpose: Purpose,
    readonly handles: Handles,
    readonly watcher: Watcher,
  ) {
    this.#commands = commandApi(context);
    this.startedAt = context.recorder.clock.now();
    this.#last = [test.recorded?.startedAt ?? 0, this.startedAt];
  }

  /** How long it waits for the server at each point. */
  get patience(): number {
    const { startedAt = 0, endedAt = 0 } = this.test.recorded ?? {};
    return Math.max(LEAST_PATIENCE_MS, SLOWDOWN * (endedAt - startedAt));
  }

  async start(connection: string): Promise<void> {
    const { request, recorded } = this.test;
    const params =
      recorded && request.params ? this.handles.carriedInto(request.params, this.purpose) : request.params;
    const id = await (request.method === 'message'
      ? this.#commands.message(connection, { contextId: null, ...messageIn(params) })
      : this.#commands.request(connection, request.method, params));
    this.operation = this.context.model.operations.get(id)!;
  }

  /** The task's and the context's ids are handles, whatever they look like. */
  learnIds(): void {
    for (const key of ['taskId', 'contextId'] as const) {
      const [before, after] = [this.test.recorded?.[key], this.operation[key]];
      if (before && after) this.handles.learn(before, after);
    }
  }

  /** It has ended, or it waits for an answer. */
  get isResting(): boolean {
    const { state, openQuestion, actions } = this.operation;
    if (!isWaiting(state)) return !isActive(state);
    const last = actions.at(-1);
    const isStopping =
      (last?.kind === 'cancel' && last.outcome === 'delivered') ||
      (last?.outcome === 'requested' && (last.kind === 'cancel' || last.decidedBy !== undefined));
    return openQuestion !== undefined && !isStopping;
  }

  /** Whether the server completed it before a cancel could have had any effect. */
  get outranCancel(): boolean {
    const { state, lastCancel, trail } = this.operation;
    return state === 'completed' && lastCancel !== undefined && trail.at(-1)!.at - lastCancel.at < RACE_MS;
  }

  /** Whether it has ended in under half the time for which it was still running in the capture. */
  endedLongBefore({ at }: Move): boolean {
    const [then, now] = this.#last;
    return 2 * (this.context.recorder.clock.now() - now) + RACE_MS < at - then;
  }

  /** Waits for the point at which a move was made. Resolves to whether it can be made now. */
  async reach({ kind, wasWaiting, heard, at }: Move): Promise<boolean> {
    const { operation, watcher, context } = this;
    const control = kind === 'message' ? 'steer' : kind;
    const isPossible = (): boolean =>
      controllerOf(context, operation)?.controls().effects[control] !== undefined;
    const isOver = (): boolean => !isActive(operation.state) && !isWaiting(operation.state);
    if (wasWaiting) {
      await watcher.until(() => this.isResting, this.patience);
      return operation.openQuestion !== undefined && isPossible();
    }
    await watcher.until(() => isOver() || (operation.wasSent && isPossible()), this.patience);
    // Text may be cut into fewer chunks now, so time has a say too.
    const [gap, passed] = [at - this.#last[0], context.recorder.clock.now() - this.#last[1]];
    const wait = heard > 0 ? 2 * gap + 1000 : Math.min(gap, ARRIVAL_MS);
    await watcher.until(() => this.isResting || watcher.heard(operation) >= (heard || 1), wait - passed);
    // A steer must not be taken for the answer to a question that nobody has seen.
    return isPossible() && (kind !== 'message' || !operation.openQuestion);
  }

  async make({ kind, input, at }: Move): Promise<void> {
    const { id, connection } = this.operation;
    const text = input && this.handles.carriedInto(input, this.purpose);
    const given = text === undefined ? undefined : { type: 'json' as const, text };
    this.#last = [at, this.context.recorder.clock.now()];
    if (kind === 'cancel') this.#commands.cancel(id);
    else if (kind === 'message')
      await this.#commands.message(connection, messageIn(text), addresseeOf(this.operation));
    else this.#commands[kind](id, given!);
  }

  /** `mayYetMove` says whether another call could still end its wait. Resolves to whether it came to rest in time. */
  async rest(mayYetMove: () => boolean): Promise<boolean> {
    const { operation, watcher } = this;
    const isDone = (): boolean => this.isResting && !(isWaiting(operation.state) && mayYetMove());
    await watcher.until(isDone, this.patience);
    await watcher.until(() => !isWindingUp(operation), RACE_MS);
    return this.isResting;
  }

  /** Leaves nothing running on the server. */
  async abandon(): Promise<void> {
    const { operation, context } = this;
    if (operation.lastCancel || controllerOf(context, operation)?.controls().effects.cancel === undefined)
      return;
    this.#commands.cancel(operation.id);
    const { clock } = context.recorder;
    const end = clock.now() + RACE_MS;
    // The run may have been stopped, which ends every other wait.
    while (operation.lastCancel!.outcome === 'requested' && !isFinal(operation.state) && clock.now() < end)
      await new Promise<void>((resolve) => clock.after(10, resolve));
  }
}
