import type { ConnectionRecord } from '../capture/records';
import type { Decoded } from '../framing/decode';
import type { Frame } from '../framing/frame';
import type { Framing } from '../framing/framers';
import type { CallTable } from './call-table';
import type { Catalog } from './catalog';
import type { Exchange, Message } from './exchange';
import type { Place, Report, Rule } from './rule';

export interface CheckContext {
  record: ConnectionRecord;
  calls: CallTable;
  catalog: Catalog;
  report: Report;
  /** Says that the rule's outcome is "not observable", where it would else have been a finding. */
  cannotSee: (rule: Pick<Rule, 'id'>, reason: string) => void;
}

/** One unit of a body or a stream, and the place of its first row. */
export interface FramePlace extends Place {
  frame: Frame;
  /** `unterminated-sse` for an event that was read without its blank line. */
  framing: Framing;
  /** More than one for a batch. */
  contents: Decoded[];
}

/**
 * Watches one protocol's traffic on one connection, in both directions. Like a reader, it reads no clock and sends
 * nothing, so a file gives the findings that the live traffic gave. It is told of things in this order.
 */
export interface Check {
  /** Before its body is read. A message on a channel is a request too, with no response or end of its own. */
  request?(exchange: Exchange): void;
  /** The head. */
  response?(exchange: Exchange): void;
  /** After the protocol's reader has had it. This runs for every event of a flood, so it must be cheap. */
  message?(message: Message): void;
  /** Any frame, a comment or a broken one too, after the messages in it. */
  frame?(place: FramePlace): void;
  /** `exchange.close` says who ended it. */
  closed?(exchange: Exchange): void;
}

/** Stands for the rules of a check that has thrown. */
export const FAILED_CHECK = { id: 'a-check-failed' };

/** Some rules, and what checks them. */
export interface RuleSet<Context extends CheckContext = CheckContext> {
  rules: Rule[];
  create(context: Context): Check;
}

/** Runs each hook on just the checks that have it. One that fails must not keep a frame from its row. */
export function combined(checks: Check[], { cannotSee }: CheckContext): Required<Check> {
  function all<Hook extends keyof Check>(
    hook: Hook,
  ): (subject: Parameters<Required<Check>[Hook]>[0]) => void {
    const listeners = checks.flatMap(
      (check) => (check[hook]?.bind(check) as (subject: unknown) => void) ?? [],
    );
    return (subject) => {
      for (const listener of listeners) {
        try {
          listener(subject);
        } catch (error) {
          cannotSee(FAILED_CHECK, `This is a fault in Wirelens: ${String(error)}`);
        }
      }
    };
  }
  return {
    request: all('request'),
    response: all('response'),
    message: all('message'),
    frame: all('frame'),
    closed: all('closed'),
  };
}
