import type { Frame } from '../framing/frame';
import type { Clock } from '../net/ports';
import { UsageError } from '../net/usage-error';
import { answerAsAsked, editedText, mirroredChanges } from './answers';
import type {
  HeldChange,
  HeldMessage,
  HubControl,
  InterceptRule,
  InterceptSettings,
  Release,
  TapControl,
} from './api';
import { Calls } from './calls';
import { Cancels } from './cancel';
import type { TappedMessage } from './message';
import { InterceptedExchange, andThen, type Decider } from './exchange';
import { faultOutcome, interventionOf, type Outcome } from './outcomes';
import { RuleBook } from './rule-book';
import type { Wire } from './wire';

export interface InterceptorOptions {
  /** The tap's id. */
  tap: string;
  /** What `conn:` finds it by. The name may be empty. */
  names: [name: string, address: string];
  clock: Clock;
  /** Rules for this tap alone, which come before the hub's. */
  faults?: InterceptRule[] | undefined;
  /** Is told each time that one of those acts. */
  onFault?(fault: Pick<Outcome, 'action' | 'reason'>): void;
}

interface Hold {
  shown: HeldMessage;
  message: TappedMessage;
  end: (outcome: Omit<Outcome, 'id' | 'reason'> & { reason?: string }) => void;
}

/** Decides what becomes of the messages that pass one tap, and keeps those that are held. */
export class TapInterceptor implements TapControl {
  /** Is told of a message that is held while no other is. */
  onFirstHold: ((message: HeldMessage) => void) | undefined;
  readonly #options: InterceptorOptions;
  readonly #rules: RuleBook;
  readonly #calls = new Calls();
  readonly #cancels = new Cancels(() => this.#nextId());
  readonly #holds = new Map<string, Hold>();
  /** The messages that are being delayed, each with the function that abandons it. */
  readonly #delays = new Map<TappedMessage, (reason: string) => void>();
  readonly #decider: Decider;
  #hub: HubControl | undefined;
  #lastId = 0;
  #unreported: HeldChange | undefined;

  constructor(options: InterceptorOptions) {
    this.#options = options;
    this.#rules = new RuleBook(options.faults ?? []);
    this.#decider = {
      calls: this.#calls,
      cancels: this.#cancels,
      rules: this.#rules,
      clock: options.clock,
      nextId: () => this.#nextId(),
      matching: (message) => this.#matching(message),
      decide: (message, frame, since, doubt) => this.#decide(message, frame, since, doubt),
      abandon: () => this.#abandonUnwanted(),
    };
  }

  /** Without a hub, the rules stay in force and what is held stays held. */
  set hub(hub: HubControl | undefined) {
    this.#hub = hub;
    hub?.report({ added: this.held, ended: [] }, this.#rules.own);
  }

  get settings(): InterceptSettings {
    return this.#rules.settings;
  }

  get held(): HeldMessage[] {
    return Array.from(this.#holds.values(), ({ shown }) => shown);
  }

  open(wire: Wire): InterceptedExchange {
    return new InterceptedExchange(wire, this.#decider);
  }

  async configure(settings: InterceptSettings): Promise<void> {
    this.#calls.catchUp();
    this.#rules.configure(settings);
  }

  async release(id: string, how: Release): Promise<void> {
    const hold = this.#holds.get(id);
    if (!hold) throw new UsageError('This message is no longer held.');
    const { message, end } = hold;
    const { wire } = message.source;
    if (how === 'forward') return end({ action: how, texts: [message.text] });
    if (how === 'drop') return end({ action: how, texts: [] });
    if ('text' in how) {
      const text = editedText(message, how.text);
      wire.requireSendable?.(message.dir, text, message.envelope?.type === 'error');
      return end({
        action: 'edit',
        texts: [text],
        headers: mirroredChanges(message, text, this.#calls.tools),
      });
    }
    const answer = answerAsAsked(message, how);
    if (!answer) throw new UsageError('This message takes no reply. Forward, edit or drop it.');
    wire.requireSendable?.('in', answer.texts[0]!, answer.event === 'error');
    end({ action: 'reply', texts: [], answer });
  }

  async cancel(exchange: string, requestId: string): Promise<void> {
    this.#calls.catchUp();
    await this.#cancels.cancel(exchange, requestId, this.#options.clock);
    this.#abandonUnwanted();
  }

  #nextId(): string {
    return `${this.#options.tap}.${++this.#lastId}`;
  }

  #matching(message: TappedMessage): ReturnType<RuleBook['matching']> {
    const isMessage = message.envelope ?? message.http;
    return isMessage ? this.#rules.matching(message, [...this.#options.names, this.#calls.serverName]) : [];
  }

  /** `doubt` says why the server may read the message otherwise than the tap does. */
  #decide(
    message: TappedMessage,
    frame: Frame,
    since: number,
    doubt: string | undefined,
  ): Outcome | undefined | Promise<Outcome | undefined> {
    const { call, dir, isCancel, text, json } = message;
    if (isCancel && call?.isWithheld)
      return this.#report(message, this.#outcome('drop', 'It cancels a request that was never forwarded.'));
    const late = this.#dropIfCancelled(message);
    if (late) return late;
    if (message.isAbandoned)
      return this.#report(message, this.#outcome('drop', 'It waited behind a message that was abandoned.'));
    const isGated = dir === 'out' && this.#rules.holdsDestructiveTools;
    const danger = isGated ? (doubt ?? this.#calls.tools.whyHeld(text, json)) : undefined;
    return andThen(this.#rules.take(this.#matching(message), this.#hub), (rule) => {
      if (rule?.times !== undefined) this.#nextReport();
      // The hub may have taken a while to count the rule.
      const dropped = this.#dropIfCancelled(message);
      if (dropped) return dropped;
      if (!rule || rule.action === 'hold')
        return rule || danger ? this.#hold(message, danger ?? rule!.filter) : undefined;
      const act = (from: number): Outcome | Promise<Outcome> => this.#fail(message, frame, rule, from);
      // A fault that still delivers the call is no way round the gate.
      if (!danger || !/^(delay|duplicate)/.test(rule.action)) return act(since);
      return this.#hold(message, danger).then((outcome) =>
        outcome.action === 'forward' ? act(this.#options.clock.now()) : outcome,
      );
    });
  }

  #dropIfCancelled(message: TappedMessage): Outcome | undefined {
    const reason = this.#cancels.whyDropped(message);
    return reason === undefined ? undefined : this.#report(message, this.#outcome('drop', reason));
  }

  #fail(
    message: TappedMessage,
    frame: Frame,
    rule: InterceptRule,
    since: number,
  ): Outcome | Promise<Outcome> {
    const isDelay = rule.action.startsWith('delay');
    const fault = this.#outcome(rule.action, rule.filter);
    const outcome = this.#report(message, isDelay ? fault : faultOutcome(message, frame, fault));
    if (this.#options.faults?.some(({ id }) => id === rule.id)) this.#options.onFault?.(outcome);
    return isDelay ? this.#delay(message, outcome, since) : outcome;
  }

  #outcome(action: Outcome['action'], reason: string): Outcome {
    return { id: this.#nextId(), action, reason, texts: [] };
  }

  #report(message: TappedMessage, outcome: Outcome): Outcome {
    const { call, envelope, source } = message;
    source.wire.report(interventionOf(message, outcome));
    this.#cancels.follow(message, outcome);
    const hasEnded = outcome.action !== 'hold' && !outcome.action.startsWith('delay');
    if (hasEnded && call && envelope?.type === 'request' && outcome.texts.length === 0) {
      call.isWithheld = outcome.action === 'abandon';
      this.#calls.forget(call);
    }
    return outcome;
  }

  #hold(message: TappedMessage, reason: string): Promise<Outcome> {
    const { id } = this.#report(message, this.#outcome('hold', reason));
    const { dir, text, method, tool, envelope, call } = message;
    const { tap, names, clock } = this.#options;
    const shown: HeldMessage = {
      id,
      tap,
      server: names[0] || this.#calls.serverName || names[1],
      dir,
      text,
      method,
      tool,
      protocol: call?.a2a ? 'a2a' : 'mcp',
      reason,
      since: clock.now(),
      isRequest: envelope?.type === 'request',
    };
    return new Promise((resolve) => {
      const end: Hold['end'] = (outcome) => {
        this.#holds.delete(id);
        this.#nextReport().ended.push(id);
        resolve(this.#report(message, { id, reason, ...outcome }));
      };
      this.#holds.set(id, { shown, message, end });
      this.#nextReport().added.push(shown);
      const unwanted = whyUnwanted(message);
      if (unwanted) end({ action: 'abandon', reason: unwanted, texts: [] });
      else if (this.#holds.size === 1) this.onFirstHold?.(shown);
    });
  }

  /** It counts from the message's arrival, so that the delays of one stream's events do not add up. */
  #delay(message: TappedMessage, started: Outcome, since: number): Promise<Outcome> {
    const { clock } = this.#options;
    return new Promise((resolve) => {
      const end = (outcome: Partial<Outcome>): void => {
        cancelTimer();
        this.#delays.delete(message);
        resolve(this.#report(message, { ...started, ...outcome }));
      };
      const left = since + Number(started.action.split(' ')[1]) - clock.now();
      const cancelTimer = clock.after(Math.max(left, 0), () =>
        end({ action: 'forward', texts: [message.text] }),
      );
      this.#delays.set(message, (reason) => end({ action: 'abandon', reason }));
    });
  }

  #abandonUnwanted(): void {
    for (const { message, end } of this.#holds.values()) {
      const reason = whyUnwanted(message);
      if (reason) end({ action: 'abandon', reason, texts: [] });
    }
    for (const [message, abandon] of this.#delays) {
      const reason = message.source.isClosed ? CLOSED : this.#cancels.whyDropped(message);
      if (reason) abandon(reason);
    }
  }

  /** The hub gets one report of all that changes in a turn. */
  #nextReport(): HeldChange {
    if (this.#unreported) return this.#unreported;
    const change = (this.#unreported = { added: [], ended: [] });
    void Promise.resolve().then(() => {
      this.#unreported = undefined;
      this.#hub?.report(change, this.#rules.own);
    });
    return change;
  }
}

const CLOSED = 'The connection was closed.';

function whyUnwanted({ source, call, isCancel }: TappedMessage): string | undefined {
  if (source.isClosed || source.carrier?.isClosed) return CLOSED;
  if (source.hasLeft || source.carrier?.hasLeft) return 'The client has left.';
  return !isCancel && (call?.isCancelled || call?.parent?.isCancelled)
    ? 'Its call was cancelled.'
    : undefined;
}
