/** What a page, a companion and a tap say to each other about holding and failing messages. It is all plain data. */

import type { Fault, InterventionKind, MessageDirection, ProtocolId } from '../capture/records';

export type { Fault, MessageDirection };

export interface InterceptRule {
  id: string;
  /** In the language of the timeline's filter. */
  filter: string;
  action: 'hold' | Fault;
  /** How many more messages it acts on, across all taps. Without it, there is no end. */
  times?: number | undefined;
}

/** What is in force on every tap. */
export interface InterceptSettings {
  /** The first that matches a message acts on it. */
  rules: InterceptRule[];
  holdsDestructiveTools: boolean;
}

export interface HeldMessage {
  /** Unique across taps. Its interventions have the same id. */
  id: string;
  tap: string;
  /** What the tap calls its server, for a page whose capture does not show that tap. */
  server?: string | undefined;
  dir: MessageDirection;
  /** The message alone, without its SSE fields or line ending. */
  text: string;
  /** The rule's filter, or why the tool counts as destructive. */
  reason: string;
  /** In milliseconds since 1970. */
  since: number;
  /** Only a request can be answered in its receiver's place. */
  isRequest: boolean;
  /** Its own, or that of the request that it answers. */
  method?: string | undefined;
  tool?: string | undefined;
  protocol: ProtocolId;
}

/** Thousands may be held, and each may be megabytes long, so only what has changed is sent. */
export interface HeldChange {
  added: HeldMessage[];
  /** The ids of those that are no longer held. */
  ended: string[];
}

/** `text` replaces a held message, and `result` or `error` answers in the receiver's place. */
export type Release =
  | 'forward'
  | 'drop'
  | { text: string }
  /** The JSON text of `{ result }` or `{ error }`, whose digits are kept. */
  | { reply: string }
  | { result: object }
  | { error: { code: number; message: string } };

/** Something that a tap did to a message. */
export interface Intervention {
  /** A hold shares it with the decision that ends the hold. */
  id: string;
  action: InterventionKind;
  dir: MessageDirection;
  reason: string;
  /** The message as it came. */
  original: Uint8Array;
  /** What the tap sent in its place, and which way each went. */
  delivered: { dir: MessageDirection; bytes: Uint8Array }[];
}

/** One tap, as the hub that holds the settings sees it. Each method rejects with a sentence for the user. */
export interface TapControl {
  configure(settings: InterceptSettings): Promise<void>;
  release(held: string, how: Release): Promise<void>;
  /** Cancels the client's MCP call with this JSON-RPC id, given as JSON text, that was sent in this exchange. */
  cancel(exchange: string, requestId: string): Promise<void>;
}

/** The hub, as one tap sees it. */
export interface HubControl {
  /** Takes one of a counted rule's times. False if another tap took the last. */
  claim(rule: string): Promise<boolean>;
  /** The change since this tap's last report to this hub, and what is left of the rules that it was started with. */
  report(change: HeldChange, faults?: InterceptRule[]): void;
}
