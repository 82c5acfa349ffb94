import type { ConnectionRecord } from '../../capture/records';
import type { Decoded } from '../../framing/decode';
import type { Frame } from '../../framing/frame';
import type { RowFraming } from '../exchanges/frame-contents';
import type { Catalog } from '../catalog';
import type { Connection } from '../connection';
import type { CallTable } from '../exchanges/call-table';
import type { Exchange, Message } from '../exchanges/exchange';
import type { Job } from './backlog';
import type { CanCheck, Place, Report, Rule } from './rule';

/**
 * Runs a dear check of the message that has this `text`: at once or, if that is long, when the engine has time. So the
 * check may read only the message, and what it was given. It yields where it can be paused.
 */
export type Trail = (place: Place, text: string, check: Job) => void;

export interface CheckContext {
  record: ConnectionRecord;
  calls: CallTable;
  catalog: Catalog;
  /** The capture's connections to other servers than this one. */
  otherServers: () => Connection[];
  report: Report;
  /** `report` already checks `needs`. Call this only where missing evidence would keep a check from reaching `report`. */
  canCheck: CanCheck;
  /** Records a rule as "not observable" for a reason of the check's own, such as a card that was never fetched. */
  cannotSee: (rule: Pick<Rule, 'id'>, reason: string) => void;
  trail: Trail;
}

/** One unit of a body or a stream, and the place of its first row. */
export interface FramePlace extends Place {
  frame: Frame;
  /** `unterminated-sse` for an event that was read without its blank line. */
  framing: RowFraming;
  /** More than one for a batch. */
  contents: Decoded[];
}

/**
 * Watches one protocol's traffic on one connection, in both directions. Like a reader, it reads no clock and sends
 * nothing, so a file gives the findings that the live traffic gave. The hooks are listed in the order in which they run.
 */
export interface Check {
  /** The only notifications that `message` is given. Without this it is given all, which every flood pays for. */
  notifications?: readonly string[];
  /** Runs before the body is read. A message on a channel is a request too, but gets no `response` or `closed`. */
  request?(exchange: Exchange): void;
  /** Runs when the status and headers arrive. */
  response?(exchange: Exchange): void;
  /**
   * Runs after the protocol's reader, for a flood's events too, so it must be cheap. A message that is only a `Variation`
   * of the two before it may be left out, here and in `frame`, and is then taken to have their findings.
   */
  message?(message: Message): void;
  /** Says that none of this message's variations may be left out. */
  needsRepeats?(message: Message): boolean;
  /** Runs for every frame, comments and broken ones included, after `message` for the messages in it. */
  frame?(place: FramePlace): void;
  /** In place of `frame`, for a check that needs only what the client sent. */
  clientFrame?(place: FramePlace): void;
  /** `exchange.close` says who ended it. */
  closed?(exchange: Exchange): void;
}

/** Listed as "not observable" when a check throws, since its rules then go unchecked. */
export const FAILED_CHECK = { id: 'a-check-failed' };

export const faultText = (error: unknown): string => `This is a fault in Wirelens: ${String(error)}`;

/** One file's rules, and the check that reports them. A protocol lists its sets in its `checks/index.ts`. */
export interface RuleSet<Context = CheckContext, Hooks = Check> {
  rules: Rule[];
  create(context: Context): Hooks;
}

/** Several checks as one. */
export type Checks = Required<Omit<Check, 'notifications' | 'clientFrame'>>;

type Hook<Subject> = (subject: Subject) => void;

/** Runs each hook on just the checks that have it. A check that throws must not stop a frame from getting its row. */
export function combined(checks: Check[], { cannotSee }: CheckContext): Checks {
  function all<Subject>(hookOf: (check: Check) => Hook<Subject> | undefined): Hook<Subject> {
    const listeners = checks.map(hookOf).filter((hook) => hook !== undefined);
    return (subject) => {
      for (const listener of listeners) {
        try {
          listener(subject);
        } catch (error) {
          cannotSee(FAILED_CHECK, faultText(error));
        }
      }
    };
  }
  const named = new Set(checks.flatMap(({ notifications = [] }) => notifications));
  const byMethod = new Map<string, Hook<Message>>();
  /** Made on first use, since most connections see few of them. All that no check names share one. */
  function hookFor(notification: string): Hook<Message> {
    const method = named.has(notification) ? notification : '';
    const hook =
      byMethod.get(method) ??
      all((check) =>
        check.notifications?.includes(method) === false ? undefined : check.message?.bind(check),
      );
    byMethod.set(method, hook);
    return hook;
  }
  const anyMessage = all((check) => check.message?.bind(check));
  const frames = {
    client: all((check) => check.clientFrame?.bind(check) ?? check.frame?.bind(check)),
    server: all((check) => check.frame?.bind(check)),
  };
  return {
    request: all((check) => check.request?.bind(check)),
    response: all((check) => check.response?.bind(check)),
    message(message) {
      const { envelope } = message;
      if (envelope.type !== 'notification') anyMessage(message);
      else (byMethod.get(envelope.method) ?? hookFor(envelope.method))(message);
    },
    needsRepeats: (message) => checks.some((check) => check.needsRepeats?.(message)),
    frame: (place) => frames[place.from](place),
    closed: all((check) => check.closed?.bind(check)),
  };
}
