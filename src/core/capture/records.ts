/** What a capture is made of. Everything on screen is derived from these records and their bytes. */

export type Header = [name: string, value: string];
export type ProtocolId = 'mcp' | 'a2a';
export type Route = 'direct' | 'relay';
export type Side = 'client' | 'server';
export type ActionKind = 'cancel' | 'approve' | 'decline' | 'steer';

/** What a source cannot see, so that its absence from the capture proves nothing. */
export type BlindSpot = 'preflights' | 'redirect-hops' | 'unexposed-headers' | 'browser-headers';

/** Why something was sent. Empty for Wirelens's own housekeeping, such as probes and lists. */
export interface Cause {
  operation?: string;
  action?: string;
}

export interface Identity {
  protocol: ProtocolId;
  version: string;
  transport: string;
  name: string;
}

export interface Diagnosis {
  title: string;
  step: string;
  status?: string;
  body?: string;
  cause: string;
  action: string;
  /** Lines to copy into the server's configuration. */
  fix?: string;
  /** The row that is the evidence. */
  row?: number;
}

export interface ConnectionRecord {
  type: 'connection';
  connection: string;
  address: string;
  route: Route;
  blindSpots: BlindSpot[];
}

/** What a driver concluded about its connection. A diagnosis on a connected one is a warning. */
export interface StatusRecord {
  type: 'status';
  connection: string;
  phase: 'connected' | 'failed' | 'closed';
  identity?: Identity;
  diagnosis?: Diagnosis;
}

/** The user asked for something. It exists, and can be cancelled, before anything is sent. */
export interface OperationRecord {
  type: 'operation';
  connection: string;
  operation: string;
  method: string;
  title: string;
}

/** Its bytes are the request's body. */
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
}

export interface ResponseRecord {
  type: 'response';
  exchange: number;
  /** 0 when the browser hides the whole response. */
  status: number;
  statusText: string;
  headers: Header[];
  redirectedTo?: string;
}

/** Its bytes are the next part of the response's body. */
export interface ChunkRecord {
  type: 'chunk';
  exchange: number;
}

export interface CloseRecord {
  type: 'close';
  exchange: number;
  by: Side | 'network';
  reason?: string;
  /** The user's action for which we closed it. */
  action?: string;
}

export interface ActionRecord {
  type: 'action';
  action: string;
  operation: string;
  kind: ActionKind;
  /** What it puts on the wire, in words. */
  effect: string;
  input?: string;
  question?: string;
}

/** Something that Wirelens did or noticed, which no byte shows. */
export interface NoteRecord {
  type: 'note';
  connection: string;
  cause: Cause;
  title: string;
  text: string;
  /** A conclusion that rests on a driver's patience, which a replay of the bytes could not reach. */
  verdict?: 'action-ignored' | 'operation-lost';
}

export type Observation =
  | ConnectionRecord
  | StatusRecord
  | OperationRecord
  | RequestRecord
  | ResponseRecord
  | ChunkRecord
  | CloseRecord
  | ActionRecord
  | NoteRecord;

/** `at` is in milliseconds since the capture's first record, and never goes back. */
export type Timed<T> = T & { at: number };
export type CaptureRecord = Timed<Observation>;
