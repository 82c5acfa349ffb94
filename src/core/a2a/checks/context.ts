/** What an A2A check is given. */
import type { Json } from '../../json/json';
import type { CheckContext, FramePlace, RuleSet } from '../../model/checks/check';
import type { Place } from '../../model/checks/rule';
import type { Exchange, Message } from '../../model/exchanges/exchange';
import type { AgentEvent } from '../events';
import type { A2aCall } from './call';
import type { KnownAgents, ServedCard } from './known-agents';
import type { VersionReporter } from './rule';

/** A call, and what the checks have learnt of it so far. */
export interface CheckedCall extends A2aCall, VersionReporter {
  /** Its params are wrong, so any error is a fair response. */
  isMalformed?: boolean;
  /** One of its replies could not be read, so an event that seems to be missing may have been in that. */
  hasUnreadReply?: boolean;
  replyCount: number;
  /** The task that it names, if that had been seen when it was sent. */
  namedTask?: Task | undefined;
  /** The task of its latest reply. */
  task?: Task | undefined;
}

/** One task, across all calls. A check uses this as the key for what it knows of the task. */
export interface Task {
  id: string;
  contextId?: string | undefined;
}

/** A response, or one event of a stream. */
interface Reply {
  call: CheckedCall;
  message: Message;
  isFirst: boolean;
}

export interface ResultReply extends Reply {
  result: Json;
  event: AgentEvent | undefined;
  task: Task | undefined;
}

export interface ErrorReply extends Reply {
  error: Json;
  /** The JSON-RPC code of the error, in any binding. */
  code: number | undefined;
}

export interface CheckedCard extends ServedCard, VersionReporter {}

export interface A2aContext extends CheckContext {
  agents: KnownAgents;
}

/** The hooks of a check. The `Dispatcher` has already worked out what each message is. */
export interface A2aCheck {
  card?(card: CheckedCard): void;
  request?(call: CheckedCall, message: Message): void;
  /** Any JSON-RPC message that is not a push, with the call that it makes or answers. */
  envelope?(message: Message, call: CheckedCall | undefined): void;
  /** A result in the encoding that was asked for. This runs for every event of a flood. */
  result?(reply: ResultReply): void;
  /** Says that `result` must get every event of this call, also those that differ only in their content. */
  needsRepeats?(call: CheckedCall): boolean;
  error?(reply: ErrorReply): void;
  /** A message from either side that ends the call's stream, on a channel that stays open. */
  streamEnd?(call: CheckedCall, message: Message): void;
  /** An exchange has ended, with the call that it made. A channel has no call of its own. */
  closed?(exchange: Exchange, call: CheckedCall | undefined): void;
  /** A whole body or event from the server that holds no message. On a socket it goes with the latest call. */
  unreadable?(call: CheckedCall, text: string, place: FramePlace): void;
  /** A delivery to the webhook. The message is absent where it is not JSON. */
  push?(place: Place, message: Message | undefined): void;
}

export type A2aRuleSet = RuleSet<A2aContext, A2aCheck>;
