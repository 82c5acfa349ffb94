import type { ProtocolId, Side } from '../capture/records';
import type { Envelope } from '../framing/json-rpc';
import type { Json } from '../json/json';
import type { Catalog, CatalogPage } from './catalog';
import type { Check, CheckContext } from './checks/check';
import type { Grounds, Report } from './checks/rule';
import type { ProtocolTiming } from './checks/timing/terms';
import type { CallTable } from './exchanges/call-table';
import type { Call, Exchange, Message } from './exchanges/exchange';
import type { Action } from './operations/action';
import type { Part } from './operations/content';
import type { Moment, Operation } from './operations/operation';
import type { State } from './operations/states';
import type { Transcript } from './operations/transcript';

/** What a row says in the timeline. */
export interface Caption {
  label: string;
  summary: string;
  /** The summary with a terminal's colour codes, if it had any. */
  ansi?: string;
}

/** What a protocol knows of a message's row beyond JSON-RPC. */
export interface RowFacts {
  /** For a message that is one event of a task's stream, and not a response. */
  kind?: 'event';
  method?: string;
  state?: State;
  operation?: Operation;
  isError?: boolean;
  isBookkeeping?: boolean;
}

export interface ReaderContext {
  /** The client is not Wirelens. */
  isObserved: boolean;
  calls: CallTable;
  catalog: Catalog;
  catalogChanged(page: CatalogPage): void;
  report: Report;
  /** For work that the user did not start, such as an elicitation that belongs to no call. */
  createOperation(id: string, method: string, title: string, at: number): Operation;
  /** What is known of a task at this server's address, also from an earlier connection. */
  transcriptOf(taskId: string): Transcript | undefined;
  /** This connection's latest operation about a task. */
  operationOfTask(taskId: string): Operation | undefined;
}

/** Derives operations and the catalog from one connection's messages. It sends nothing. */
export interface Reader {
  message(message: Message): RowFacts;
  /** Says that none of the variations of the message that it has just read may be left out. */
  needsRepeats?(message: Message): boolean;
  /** Takes the content of the messages that were left out after this one. */
  repeats?(message: Message, repeats: Repeat[]): void;
  /** The operation that a request or a notification with these params names. It changes nothing. */
  about?(params: Json, from: Side, exchange: Exchange): Operation | undefined;
  document?(json: Json, row: number): void;
  action?(action: Action, operation: Operation): void;
  ended(exchange: Exchange, moment: Moment): void;
}

/** How a message may change and still be a repeat. Its protocol vouches that no reader or rule can tell the difference. */
export interface Variation {
  /** These may be any other values of their type, of which only the latest count. */
  free: Json[];
  /** Timestamps, which may be other valid times. */
  times?: Json[];
  /** A number that may change as long as it rises, among all the messages of its `series`. */
  rising?: { at: Json; series: string };
  /** These may change too, and the reader is given them. Messages of one `series` reach it in their order. */
  content?: { at: Json[]; series: string };
}

/** A message that was not parsed, with the JSON text of each value of its `content`. */
export interface Repeat {
  row: number;
  values: string[];
}

/** Makes an operation's result, as JSON text, from the results and errors that it was sent, in order. */
export interface ResultBuilder {
  add(answer: Envelope): void;
  /** Takes an event without parsing it, if it is enough like an earlier one. Returns whether it did. */
  addRepeat?(text: string): boolean;
  text(): string | undefined;
}

/** What the model needs in order to read one protocol's traffic. */
export interface Protocol {
  createReader(context: ReaderContext): Reader;
  createChecks(context: CheckContext): Check[];
  /** Only for the messages that floods consist of. It must follow from the message alone. */
  variationOf(message: Message): Variation | undefined;
  /**
   * A message's row. `answers` is the method of the request that a response belongs to. The label of a response is
   * `result` or `failed`, which its row puts after the name of the call.
   */
  describe(envelope: Envelope, answers: string | undefined): Caption | undefined;
  /** A server's name and versions, from the result of its greeting or from its card. */
  introduce(about: Json): string;
  /** What a client calls itself in this call, if the protocol has a place for that. */
  clientNameOf?(call: Call): string | undefined;
  render(envelope: Envelope): Part[];
  startResult(): ResultBuilder;
  /** The JSON text of a valid result with nothing in it, from which the user writes an answer to this request. */
  blankResult(method: string, params: Json, catalog: Catalog): Promise<string>;
  timing: ProtocolTiming;
  grounds: Grounds;
}

export type Protocols = Record<ProtocolId, Protocol>;
