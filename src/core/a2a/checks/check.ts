import type { Json } from '../../json/json';
import type { Check, CheckContext } from '../../model/checks/check';
import type { Place } from '../../model/checks/rule';
import type { Message } from '../../model/exchanges/exchange';
import type { State } from '../../model/operations/states';
import type { AgentEvent } from '../events';
import type { Version } from '../methods';
import type { Inquiry } from './inquiry';
import type { Agents } from './known-agents';
import type { A2aRule, Reporter } from './rule';

/** A call as the checks follow it. */
export interface Asked extends Inquiry, Reporter {
  /** Its params are wrong, so any refusal is fair. */
  isMalformed?: boolean;
  /** One of its answers could not be read, so what seems to be missing may have been there. */
  isGarbled?: boolean;
  answers: number;
  /** The task that it names, if that had been seen when it was sent. */
  named?: Task | undefined;
  /** The task of its latest answer. */
  task?: Task | undefined;
}

/** One task, across all calls. A check keeps what it knows of it under this key. */
export interface Task {
  id: string;
  contextId?: string | undefined;
}

export interface Answer {
  asked: Asked;
  message: Message;
  result: Json;
  isFirst: boolean;
  event: AgentEvent | undefined;
  state: State | undefined;
  task: Task | undefined;
}

export interface Refusal {
  asked: Asked;
  message: Message;
  error: Json;
  isFirst: boolean;
  /** Its JSON-RPC code, or that of the A2A error which HTTP+JSON names. */
  code: number | undefined;
}

export interface SeenCard extends Reporter {
  card: Json;
  version: Version;
  place: Place;
  isExtended: boolean;
}

export interface A2aContext extends CheckContext {
  agents: Agents;
}

/** Besides the hooks that every check has, those that spare each from working out what a message is. */
export interface A2aCheck extends Pick<Check, 'closed'> {
  card?(card: SeenCard): void;
  asked?(asked: Asked, message: Message): void;
  /** Any JSON-RPC message that is not a push, with the call that it makes or answers. */
  envelope?(message: Message, asked: Asked | undefined): void;
  /** A result in the dialect that was asked for. This runs for every event of a flood. */
  answered?(answer: Answer): void;
  refused?(refusal: Refusal): void;
  /** A whole body or event from the server that holds no message. On a socket it goes with the latest call. */
  unreadable?(asked: Asked, text: string, place: Place): void;
  /** A delivery to the webhook. The message is absent where it is not JSON. */
  pushed?(place: Place, message: Message | undefined): void;
}

export interface A2aRuleSet {
  rules: A2aRule[];
  create(context: A2aContext): A2aCheck;
}
