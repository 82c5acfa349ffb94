/** A message as a tap knows it, with its call and the exchange that brought it. */
import type { Dialect } from '../a2a/bindings/binding';
import type { Frame } from '../framing/frame';
import type { Envelope } from '../framing/json-rpc';
import type { Json } from '../json/json';
import type { MessageDirection } from './api';
import type { MessageFacts } from './rule';
import type { Gaps, Wire } from './wire';

/** One exchange, and what has been learned of it. */
export interface Source {
  /** What passes the server's frames on, where one may be half way to the client. */
  stream?: Gaps;
  wire: Wire;
  /** Ids and progress tokens are unique within this. */
  scope: string;
  status?: number;
  /** Over HTTP, the calls in its request, by id. */
  calls: Map<string, Call>;
  /** For a POST of HTTP+SSE, the stream that carries the answer. */
  carrier?: Source | undefined;
  /** For that stream, where its client posts. */
  endpoint?: URL | undefined;
  /** The latest tools/list whose answer it is to carry. */
  listing?: Call;
  /** Its client has ended its side. */
  hasLeft?: boolean;
  isClosed?: boolean;
}

/** What all the calls about one task have in common. */
export type Subject = Pick<MessageFacts, 'tool' | 'title' | 'taskId' | 'contextId'>;

export interface Call {
  method: string;
  /** Its scope, its direction and its id. */
  key: string;
  subject: Subject;
  /** The exchange that brought its request. */
  source: Source;
  /** For a server's request, the client's call that it serves. */
  parent?: Call | undefined;
  a2a?: Dialect | undefined;
  /** It is of MCP 2026-07-28 or later. */
  isModern: boolean;
  hasCursor: boolean;
  /** Its sender has cancelled it. */
  isCancelled?: boolean;
  /** Its receiver never got the request. */
  isWithheld?: boolean;
  /** Its messages that wait, each way, and the verdict on the last of them. */
  queues?: Record<MessageDirection, { messages: Set<TappedMessage>; last?: Promise<unknown> | undefined }>;
}

export interface TappedMessage extends MessageFacts {
  source: Source;
  json: Json | undefined;
  envelope: Envelope | undefined;
  call: Call | undefined;
  isCancel: boolean;
  /** It waited behind a message that was abandoned. */
  isAbandoned?: boolean;
}

export const ESCAPED_LETTER = /\\u00(?:3\d|[4-7])/;

export const opposite = (dir: MessageDirection): MessageDirection => (dir === 'in' ? 'out' : 'in');

export const isBatch = ({ text = '' }: Frame): boolean => /^\s*\[/.test(text);

/** Over HTTP, all that comes in the response to one call belongs to that call. */
export const soleCall = ({ calls, carrier }: Source): Call | undefined =>
  calls.size === 1 && !carrier ? calls.values().next().value : undefined;
