/** Lets a client stream, wait for, poll or cancel a task, whichever of these the recorded client did. */
import { A2A_ERRORS } from '../../a2a/errors';
import { readEvent, type AgentEvent } from '../../a2a/events';
import { member } from '../../a2a/member';
import { isStreaming, verbOf, versionOf } from '../../a2a/methods';
import { Json } from '../../json/json';
import { isActive, isFinal, isWaiting, type State } from '../../model/operations/states';
import { getOrAdd } from '../call-index';
import {
  errorReply,
  finish,
  type Asked,
  type LiveCall,
  type LiveTask,
  type Outlet,
  type Reply,
} from '../protocol';
import { DIALECTS } from './dialects';
import { Snapshot } from './snapshot';

const result = (body: string): Reply => ({ type: 'result', body });

const eventOf = ({ type, body }: Reply): AgentEvent | undefined =>
  type === 'result' ? readEvent(Json.parse(body)) : undefined;

const isLegacy = ({ method }: Asked): boolean => versionOf(method) === '0.3';

function waitsForEnd({ params, dialect }: Asked): boolean {
  const configuration = params.get('configuration');
  // That proto leaves out a false `blocking`.
  if (dialect === DIALECTS['0.3 proto'])
    return !configuration.exists || configuration.get('blocking').value === true;
  return (
    member(configuration, 'returnImmediately').value !== true && configuration.get('blocking').value !== false
  );
}

const historyLengthOf = ({ params }: Asked): number | undefined =>
  member(params.get('configuration'), 'historyLength').number ?? member(params, 'historyLength').number;

export class A2aTask implements LiveTask {
  readonly #snapshot = new Snapshot();
  readonly #followers = new Set<LiveCall>();
  /** How often each update has come, on each recorded stream. Two streams of one task bring the same ones. */
  readonly #seen = new Map<string, Map<Asked, number>>();

  get state(): State | undefined {
    return this.#snapshot.state;
  }

  get followers(): LiveCall[] {
    return [...this.#followers].filter(({ isOpen }) => isOpen);
  }

  get #isAtWork(): boolean {
    return this.state !== undefined && isActive(this.state);
  }

  see(reply: Reply, source: Asked): void {
    const event = verbOf(source.method)?.endsWith('Push') ? undefined : eventOf(reply);
    if (!event || (event.name !== 'task' && this.#isEcho(reply.body, source))) return;
    if (this.state && isFinal(this.state) && !event.endsTask) return;
    for (const call of this.followers.filter(({ asked }) => isStreaming(asked.method))) {
      const updates = event.name === 'task' ? this.#snapshot.updatesTo(event.body) : [reply.body];
      for (const update of updates) call.send(result(update));
    }
    this.#snapshot.apply(event);
    if (event.state && !this.#isAtWork) this.#endFollowers(event.name === 'task');
  }

  outletFor(call: LiveCall, recorded: Asked): Outlet {
    if (isStreaming(call.asked.method)) return this.#streamOutlet(call);
    return verbOf(call.asked.method) === 'send' ? this.#sendOutlet(call, recorded) : call;
  }

  read(call: LiveCall): boolean {
    const verb = verbOf(call.asked.method);
    const { state } = this;
    if (!state || (verb !== 'get' && verb !== 'subscribe')) return false;
    if (verb === 'get') finish(call, result(this.#snapshot.task(historyLengthOf(call.asked))));
    else if (isFinal(state))
      finish(call, errorReply(A2A_ERRORS.UNSUPPORTED_OPERATION.code, `The task has ended: it is ${state}.`));
    else if (isWaiting(state)) finish(call, result(this.#snapshot.taskEvent()));
    else {
      call.send(result(this.#snapshot.taskEvent()));
      this.#followers.add(call);
    }
    return true;
  }

  cancel(call: LiveCall, open: LiveCall[]): void {
    const { state } = this;
    if (!state || (isFinal(state) && state !== 'canceled'))
      return finish(
        call,
        errorReply(A2A_ERRORS.TASK_NOT_CANCELABLE.code, `The task has ended: it is ${state ?? 'unknown'}.`),
      );
    const hasKinds = Json.parse(this.#snapshot.task(0)).get('kind').exists;
    this.#snapshot.cancel(
      hasKinds ? 'canceled' : isLegacy(call.asked) ? 'TASK_STATE_CANCELLED' : 'TASK_STATE_CANCELED',
    );
    finish(call, result(this.#snapshot.task()));
    for (const other of open) this.#conclude(other, true);
  }

  release(): void {
    this.#seen.clear();
    this.#endFollowers(false);
  }

  #isEcho(text: string, source: Asked): boolean {
    const counts = getOrAdd(this.#seen, text, () => new Map<Asked, number>());
    const count = (counts.get(source) ?? 0) + 1;
    const isEcho = [...counts.values()].some((other) => other >= count);
    counts.set(source, count);
    return isEcho;
  }

  #endFollowers(needsStatus: boolean): void {
    for (const call of this.followers) this.#conclude(call, needsStatus);
    this.#followers.clear();
  }

  /** Ends a call with the task as it is now. */
  #conclude(call: LiveCall, needsStatus: boolean): void {
    const { asked } = call;
    if (!isStreaming(asked.method)) call.send(result(this.#snapshot.taskEvent(historyLengthOf(asked))));
    else if (needsStatus) call.send(result(this.#snapshot.lastEvent(isLegacy(asked))));
    call.end();
  }

  /** A recorded stream may have ended before its task did. The live one then follows the task. */
  #streamOutlet(call: LiveCall): Outlet {
    let told: State | undefined;
    return {
      send(reply) {
        told = reply.type === 'error' ? undefined : (eventOf(reply)?.state ?? told);
        call.send(reply);
      },
      end: () => {
        if (!told || !isActive(told)) call.end();
        else if (this.#isAtWork) this.#followers.add(call);
        else this.#conclude(call, true);
      },
    };
  }

  /** A send has one answer: the recorded one if that will do, and else the task once it has settled. */
  #sendOutlet(call: LiveCall, recorded: Asked): Outlet {
    const waits = waitsForEnd(call.asked);
    return {
      send: (reply) => {
        const event = eventOf(reply);
        const isWhole = !isStreaming(recorded.method) && !(waits && this.#isAtWork);
        if (!event || isWhole || !this.#snapshot.exists) finish(call, reply);
        else if (!waits) this.#conclude(call, false);
      },
      pause: () => {
        if (this.state && isWaiting(this.state)) this.#conclude(call, false);
      },
      end: () => {
        if (this.#isAtWork) this.#followers.add(call);
        else this.#conclude(call, false);
      },
    };
  }
}
