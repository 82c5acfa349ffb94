/** What a capture is made of. Everything on screen is derived from these records and their bytes. */
import type {
  ConnectionRecord,
  Header,
  Passage,
  ProtocolId,
  RestartRecord,
  RouteRecord,
  StatusRecord,
} from './connection-records';
import type { DeliveryRecord, Injectable, InterventionRecord } from './intervention-records';

export * from './connection-records';
export type * from './intervention-records';

export type Side = 'client' | 'server';
export type ActionKind = 'cancel' | 'approve' | 'decline' | 'steer';

/** An exchange that stays open and carries the messages of others. A webhook only receives, and `app` leads to an MCP app's frame. */
export const CHANNELS = ['websocket', 'stdio', 'webhook', 'app'] as const;
export type Channel = (typeof CHANNELS)[number];

/** Why something was sent. Empty for housekeeping, such as probes and lists. */
export interface Cause {
  operation?: string;
  action?: string;
}

/** The user started a call or a message. It exists, and can be cancelled, before anything is sent. */
interface OperationRecord {
  type: 'operation';
  connection: string;
  operation: string;
  method: string;
  title: string;
  /** Bytes that the user wrote. They get one answer, and no protocol's follow-up. */
  isRaw?: boolean;
}

/** An HTTP request, the opening of a channel, or one message on a channel. Its bytes are the body. */
export interface RequestRecord {
  type: 'request';
  connection: string;
  exchange: number;
  protocol?: ProtocolId;
  cause: Cause;
  /** Says what a request is for, where its body does not. */
  purpose?: string;
  method: string;
  url: string;
  headers: Header[];
  /** The channel that it opens. */
  channel?: Channel;
  /** The exchange on which its answer comes: a channel, or the stream of HTTP+SSE. */
  carrier?: number;
  /** The exchange whose work it takes over, after a redirect or a broken stream. */
  follows?: number;
  /** The method that it stands for, in a binding that has no JSON-RPC envelopes. */
  restMethod?: string;
  /** What it tests, if an audit sent it. Readers and rules do not see such a request. */
  probe?: string;
  /** Someone else's client sent it. */
  isObserved?: boolean;
  /** A tap saw it this many milliseconds before its `at`, but later records reached the capture first. */
  lateBy?: number;
}

export interface ResponseRecord extends Passage, Injectable {
  type: 'response';
  exchange: number;
  /** 0 when the browser hides the whole response. */
  status: number;
  statusText: string;
  headers: Header[];
  /** Request headers that were added on the way out, such as Host. */
  addedHeaders?: Header[];
  /** The server answered in HTTP/1.0. */
  isHttp10?: boolean | undefined;
  redirectedTo?: string;
  /** A 401 after which the request is to go out again, so its body answers nothing. */
  isProvisional?: boolean;
}

/** Its bytes are the next part of the response. On a WebSocket or a webhook, they are one whole message. */
export interface ChunkRecord extends Injectable {
  type: 'chunk';
  exchange: number;
  isStderr?: boolean;
  /** Of a delivery to a webhook. */
  headers?: Header[];
}

/** The user chose to read the SSE event that is waiting for its blank line. */
interface AcceptRecord {
  type: 'accept';
  exchange: number;
}

/** The reason given when a reload closes an exchange that was left open. Its time says nothing of when the exchange ended. */
export const RECORDING_STOPPED = 'the recording had stopped';

/** The reason given when a restart closes what was open. */
export const RESTARTING = 'restarting';

export interface CloseRecord extends Injectable {
  type: 'close';
  exchange: number;
  by: Side | 'network';
  reason?: string;
  /** A WebSocket's close code, or a process's exit status. */
  code?: number;
  /** What followed the response's body. gRPC has its status here. */
  trailers?: Header[];
  /** The id of the user's action, such as a cancel, that closed it. */
  action?: string;
  /** Another exchange will follow, so nothing is to be concluded from this end. */
  isContinued?: boolean;
  /** The source could not see or read the rest, for `reason`. The exchange itself may have gone on. */
  isCut?: boolean;
}

export interface ActionRecord {
  type: 'action';
  action: string;
  operation: string;
  kind: ActionKind;
  /** What the action sends, as the card describes it. */
  effect: string;
  input?: string;
  question?: string;
  /** Marks a steer that answers an agent's question in the user's own words. */
  isReply?: boolean;
}

/** Something that Wirelens did or noticed, and that the traffic itself does not show. */
export interface NoteRecord {
  type: 'note';
  connection: string;
  cause: Cause;
  title: string;
  text: string;
  /** A driver's conclusion, which a replay of the bytes could not reach. */
  verdict?: 'action-ignored' | 'operation-lost' | 'not-sent';
  /** The server refused the operation's call without running it, and it waits to be sent again. */
  isRetry?: boolean;
}

export interface FindingFacts {
  rule: string;
  level: 'error' | 'warning' | 'note';
  /** The side at fault. */
  side: Side;
  message: string;
  fix: string;
  /** A link to the section of the specification. */
  spec: string;
  /** Where in the payload, such as `result.tools[0].title`. */
  path?: string;
  header?: string;
}

/** A finding about a request that could not be derived again: it rests on masked values, or on an audit. */
export interface FindingRecord extends FindingFacts {
  type: 'finding';
  exchange: number;
}

/** What an audit found out about one of its questions. */
export interface Conclusion {
  topic: string;
  answer: string;
  reason: string;
  basis: 'measured' | 'inferred' | 'not observable';
  /** The requests that are its evidence. */
  exchanges: number[];
}

/** An audit of the connection has ended. */
interface AuditRecord {
  type: 'audit';
  connection: string;
  conclusions: Conclusion[];
}

/** Wirelens was held up since the last record of an exchange, so the next may have arrived that much sooner. */
export interface PauseRecord {
  type: 'pause';
  milliseconds: number;
}

export type Observation =
  | ConnectionRecord
  | RouteRecord
  | StatusRecord
  | RestartRecord
  | OperationRecord
  | RequestRecord
  | ResponseRecord
  | ChunkRecord
  | AcceptRecord
  | CloseRecord
  | ActionRecord
  | InterventionRecord
  | DeliveryRecord
  | NoteRecord
  | FindingRecord
  | AuditRecord
  | PauseRecord;

/** Whether records of this type have bytes. */
export const hasBytes = (type: unknown): boolean =>
  type === 'chunk' || type === 'request' || type === 'intervention' || type === 'delivery';

/** `at` is in milliseconds since the capture's first record, and never goes back. */
export type Timed<T> = T & { at: number };
export type CaptureRecord = Timed<Observation>;
