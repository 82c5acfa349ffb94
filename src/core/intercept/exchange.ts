import { NO_BYTES } from '../framing/bytes';
import type { Frame } from '../framing/frame';
import { isResponse } from '../framing/json-rpc';
import { Json } from '../json/json';
import { arrayText } from '../json/text';
import type { Clock } from '../net/ports';
import { jsonResponse } from './answers';
import type { MessageDirection } from './api';
import type { Calls } from './calls';
import type { Cancels } from './cancel';
import { isBatch, soleCall, type Call, type Source, type TappedMessage } from './message';
import { verdictOf, type Outcome } from './outcomes';
import type { RuleBook } from './rule-book';
import { doubtAbout } from './tool-listing';
import { UnreadRequests } from './unread';
import type { Gaps, Verdict, Wire } from './wire';

/** What the exchanges of one tap share. */
export interface Decider {
  calls: Calls;
  cancels: Cancels;
  rules: RuleBook;
  clock: Clock;
  nextId(): string;
  matching(message: TappedMessage): ReturnType<RuleBook['matching']>;
  decide(
    message: TappedMessage,
    frame: Frame,
    since: number,
    doubt: string | undefined,
  ): Outcome | undefined | Promise<Outcome | undefined>;
  /** Ends the holds that nobody waits for any more. */
  abandon(): void;
}

/** Past either, a flow is read no further until some of what waits has gone. */
export const MAX_WAITING = { bytes: 16e6, frames: 10_000 };

/** Stays in the same turn unless the value is a promise, so that a frame that need not wait keeps its place. */
export const andThen = <T, U>(value: T | Promise<T>, next: (value: T) => U | Promise<U>): U | Promise<U> =>
  value instanceof Promise ? value.then(next) : next(value);

/** A server's request keeps its place among the messages of the call that it serves. */
const rootOf = ({ call }: TappedMessage): Call | undefined => call?.parent ?? call;

/** Takes the frames of one exchange to the rules, and keeps each call's messages in order. */
export class InterceptedExchange {
  readonly wire: Wire;
  readonly #source: Source;
  readonly #decider: Decider;
  readonly #unread: UnreadRequests;
  readonly #waiting = { in: { bytes: 0, frames: 0 }, out: { bytes: 0, frames: 0 } };
  /** The tap's answers to part of a batch, which the response is still to carry. */
  readonly #owed: string[] = [];
  #owedFor = '';
  #cutBy: string | undefined;
  #hasNoted = false;

  constructor(wire: Wire, decider: Decider) {
    this.wire = wire;
    this.#decider = decider;
    this.#source = decider.calls.begin(wire);
    this.#unread = new UnreadRequests(decider.calls.unread, (frame) => this.#learn('out', frame));
    decider.cancels.begin(this.#source);
  }

  respondWith(stream: Gaps): void {
    this.#source.stream = stream;
  }

  respond(status: number): void {
    this.#source.status = status;
  }

  /** Whether frames that go this way must be offered before they pass. Otherwise it is enough to `see` them. */
  waits(dir: MessageDirection): boolean {
    const { rules, calls } = this.#decider;
    if (this.#mayMatch(dir) || this.#waiting[dir].frames > 0 || this.#cutBy) return true;
    if (dir === 'in' && this.#decider.cancels.screens(this.#source)) return true;
    // A cancel must find what is held, whichever exchange brings it.
    if (dir === 'out') return rules.holdsDestructiveTools || calls.waitingCount > 0;
    return (
      this.#owed.length > 0 || calls.waitingCount > 0 || (rules.holdsDestructiveTools && this.awaitsListing)
    );
  }

  /** Whether the tap may have to change this exchange's response, or add to it. */
  get mayChangeResponse(): boolean {
    const { rules } = this.#decider;
    const mayCarryReplies =
      this.wire.request.method === 'GET' && (rules.mayMatch('out') || rules.holdsDestructiveTools);
    return this.#mayMatch('in') || mayCarryReplies || this.#owed.length > 0;
  }

  get awaitsListing(): boolean {
    return this.#decider.calls.awaitsListing(this.#source);
  }

  /** Whether the server's whole frames can pass unread, as a flood of notifications mostly can. With no `text`, whatever they hold. */
  ignores(text: string | undefined): boolean {
    const { rules, calls, cancels } = this.#decider;
    const call = soleCall(this.#source);
    // Only requests, responses and a changed list tell of calls. An agent's stream tells no more once it has named its task.
    const isTold = call?.a2a && call.subject.taskId !== undefined;
    if (!isTold && (text === undefined || /"id"|list_changed/.test(text))) return false;
    if (!this.waits('in')) return true;
    const isBusy = calls.waitingCount > 0 || this.#owed.length > 0 || cancels.screens(this.#source);
    if (isBusy || text === undefined) return false;
    if (call?.a2a) return !!isTold && !this.#cutBy && !rules.hasWordIn(text);
    return !(rules.namesTool && calls.knowsAny) && this.isPlain('in', text);
  }

  /** Whether this text, of one message or of several, has nothing that a rule or the gate must see. */
  isPlain(dir: MessageDirection, text: string): boolean {
    return !this.#isGated(dir) && this.#isPlainToRules(text);
  }

  /** Takes a message that `isPlain` without parsing it. False if it must be seen or offered after all. */
  skips(dir: MessageDirection, type: Frame['type'], text: string): boolean {
    if (dir === 'out') return this.#unread.add(type, text);
    return this.#unread.answer(text) || (type !== 'body' && text.startsWith('{') && this.ignores(text));
  }

  isFull(dir: MessageDirection): boolean {
    const { bytes, frames } = this.#waiting[dir];
    return bytes > MAX_WAITING.bytes || frames >= MAX_WAITING.frames;
  }

  /** Learns from a frame that passes whatever the rules say. `obstacle` is why, if a rule might have acted on it. */
  see(dir: MessageDirection, frame: Frame, obstacle?: string): void {
    if (frame.text && this.isPlain(dir, frame.text) && this.skips(dir, frame.type, frame.text)) return;
    for (const message of this.#read(dir, frame)) {
      const [entry] = obstacle && !this.#hasNoted ? this.#decider.matching(message) : [];
      if (entry) this.#notePassed(`A message matches “${entry.rule.filter}”, but ${obstacle}.`);
      this.#passed(message);
    }
  }

  /** Undefined lets the frame pass as it is. While a promise is pending, later frames are to be offered all the same. */
  offer(dir: MessageDirection, frame: Frame): Verdict | undefined | Promise<Verdict | undefined> {
    if (this.#cutBy) return { intervention: this.#cutBy, texts: [] };
    const doubt = this.#isGated(dir) ? doubtAbout(frame, this.wire.request.headers) : undefined;
    if (doubt === undefined && this.#letsPassUnread(dir, frame)) return undefined;
    const messages = this.#read(dir, frame);
    const since = this.#decider.clock.now();
    const settle = (outcomes: (Outcome | undefined)[]): Verdict | undefined =>
      this.#settle(dir, frame, messages, outcomes);
    const decide = (): ReturnType<InterceptedExchange['offer']> => {
      const outcomes = messages.map((message) => this.#decider.decide(message, frame, since, doubt));
      return outcomes.some((outcome) => outcome instanceof Promise)
        ? Promise.all(outcomes.map((outcome) => Promise.resolve(outcome))).then(settle)
        : settle(outcomes as (Outcome | undefined)[]);
    };
    const earlier = messages.flatMap((message) => rootOf(message)?.queues?.[dir].last ?? []);
    const verdict = earlier.length > 0 ? Promise.all(earlier).then(decide) : decide();
    if (verdict instanceof Promise) this.#enqueue(dir, frame, messages, verdict);
    else if (!verdict) for (const message of messages) this.#passed(message);
    return verdict;
  }

  /**
   * For a frame that the tap cannot read, and `why` says why. If it must not pass, since it might call a
   * destructive tool, this returns the id of that intervention.
   */
  blocksUnread(dir: MessageDirection, why: string): string | undefined {
    if (!this.#isGated(dir)) {
      if (this.#mayMatch(dir)) this.#notePassed(`The rules were not tried on a message, since ${why}.`);
      return undefined;
    }
    const reason = `It might call a destructive tool, and the tap cannot tell, since ${why}.`;
    const id = this.#decider.nextId();
    this.wire.report({ id, action: 'drop', dir, reason, original: NO_BYTES, delivered: [] });
    return id;
  }

  /** The client has ended its side, so it no longer waits for what is held. What is only delayed still goes on. */
  leave(): void {
    this.#source.hasLeft = true;
    this.#decider.abandon();
  }

  close(): void {
    // Its answer may come on a stream that resumes this one.
    this.#unread.read();
    this.#source.isClosed = true;
    this.#decider.calls.end(this.#source);
    this.#decider.abandon();
  }

  #isGated(dir: MessageDirection): boolean {
    return dir === 'out' && this.#decider.rules.holdsDestructiveTools;
  }

  #isPlainToRules(text: string): boolean {
    const { rules, calls } = this.#decider;
    const { carrier, isClosed } = this.#source;
    return !this.#cutBy && !carrier && !isClosed && !rules.hasSignIn(text) && !calls.mayLearnFrom(text);
  }

  /** The gate judges every request, but one that it lets pass need not be followed to its answer. */
  #letsPassUnread(dir: MessageDirection, { type, text, problem }: Frame): boolean {
    if (!text || problem || !this.#isPlainToRules(text)) return false;
    if (this.#isGated(dir) && this.#decider.calls.tools.whyHeld(text, Json.tryParse(text))) return false;
    return this.skips(dir, type, text);
  }

  /** The response to a POST is about its own call alone. An unread request names no tool that a rule does. */
  #mayMatch(dir: MessageDirection): boolean {
    const source = this.#source;
    const isOwn = dir === 'in' && source.wire.request.method === 'POST' && source.calls.size <= 1;
    return this.#decider.rules.mayMatch(dir, isOwn ? (soleCall(source)?.subject ?? {}) : undefined);
  }

  #read(dir: MessageDirection, frame: Frame): TappedMessage[] {
    this.#decider.calls.catchUp();
    return this.#learn(dir, frame);
  }

  #learn(dir: MessageDirection, frame: Frame): TappedMessage[] {
    const messages = this.#decider.calls.read(this.#source, dir, frame);
    for (const message of messages) this.#decider.cancels.read(message);
    if (messages.some(({ isCancel }) => isCancel)) this.#decider.abandon();
    return messages;
  }

  /** A busy tap that kept its ended calls would spend most of its time collecting them. */
  #passed({ call, envelope }: TappedMessage): void {
    if (!call || call.a2a || !envelope || !isResponse(envelope)) return;
    this.#decider.calls.finish(call);
    this.#decider.cancels.forget(call);
  }

  #notePassed(text: string): void {
    if (!this.#hasNoted) this.wire.note('a rule could not act', `${text} It passed as it came.`);
    this.#hasNoted = true;
  }

  #enqueue(dir: MessageDirection, frame: Frame, messages: TappedMessage[], verdict: Promise<unknown>): void {
    const waiting = this.#waiting[dir];
    const queues = messages.flatMap((message) => {
      const root = rootOf(message);
      if (!root) return [];
      const queue = (root.queues ??= { in: { messages: new Set() }, out: { messages: new Set() } })[dir];
      queue.last = verdict;
      queue.messages.add(message);
      return [{ queue, message }];
    });
    const count = (sign: number): void => {
      waiting.bytes += sign * (frame.end - frame.start);
      waiting.frames += sign;
      this.#decider.calls.waitingCount += sign;
    };
    count(1);
    void verdict.then(() => {
      count(-1);
      for (const { queue, message } of queues) {
        queue.messages.delete(message);
        if (queue.last === verdict) queue.last = undefined;
      }
    });
  }

  #settle(
    dir: MessageDirection,
    frame: Frame,
    messages: TappedMessage[],
    outcomes: (Outcome | undefined)[],
  ): Verdict | undefined {
    for (const [index, message] of messages.entries()) {
      if (outcomes[index]?.action !== 'abandon' || message.isAbandoned) continue;
      // What waited behind it must not overtake it, unless that belongs to a call that goes on.
      for (const later of rootOf(message)?.queues?.[dir].messages ?? [])
        if (!later.isCancel && (later.call === message.call || later.call?.parent === message.call))
          later.isAbandoned = true;
    }
    const verdict = verdictOf(frame, messages, outcomes, this.#owed);
    this.#cutBy ??= outcomes.find((outcome) => outcome?.action === 'cut')?.id;
    if (dir === 'out' && verdict) this.#owedFor = verdict.intervention;
    return dir === 'in' && this.#owed.length > 0 ? this.#withOwed(frame, verdict) : verdict;
  }

  #withOwed(frame: Frame, verdict: Verdict | undefined): Verdict | undefined {
    const texts = verdict?.texts ?? [frame.text ?? ''];
    const intervention = this.#owedFor;
    if (frame.type !== 'body') {
      for (const text of this.#owed.splice(0)) this.wire.send('in', text, intervention);
      return verdict;
    }
    if (verdict?.response || (this.#source.status ?? 0) >= 300) return verdict;
    const answers = texts.flatMap((text) => {
      const json = Json.tryParse(text);
      return !json ? [] : isBatch({ ...frame, text }) ? json.items.map((item) => item.text) : [text];
    });
    return {
      intervention,
      texts: [],
      response: jsonResponse(200, arrayText([...answers, ...this.#owed.splice(0)])),
    };
  }
}
