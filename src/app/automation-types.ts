/**
 * The shape of `window.wirelens`. It is a public contract: add to it, and change nothing.
 * This file ships as the package's types, so it imports nothing.
 */

export type State =
  | 'submitted'
  | 'working'
  | 'input-required'
  | 'auth-required'
  | 'completed'
  | 'failed'
  | 'canceled'
  | 'rejected'
  | 'unknown';

export interface Connection {
  id: string;
  protocol: 'mcp' | 'a2a';
  version: string;
  transport: string;
  route: 'direct' | 'relay';
  /** Only from `connect`, if it was given a config with servers that cannot be used. */
  skipped?: { name: string; problem: string }[];
}

export interface Operation {
  id: string;
  method: string;
  state: State;
  states: State[];
  /** The text of the result, or of the artifacts and the last message, or of the error. */
  output: string;
  actions: {
    kind: 'cancel' | 'approve' | 'decline' | 'steer';
    outcome: 'requested' | 'delivered' | 'confirmed' | 'refused' | 'ignored' | 'failed';
  }[];
}

export interface Row {
  kind:
    | 'request'
    | 'response'
    | 'notification'
    | 'event'
    | 'comment'
    | 'close'
    | 'action'
    | 'intervention'
    | 'log'
    | 'invalid';
  method?: string;
  /** The payload as it was on the wire. */
  text: string;
  /** What a tap did to a message, for a row of that kind. `out` is from the client to the server. */
  intervention?: {
    /** `hold`, `forward`, `edit`, `reply`, `cancel`, `abandon`, or a fault such as `delay 500`. */
    action: string;
    dir: 'in' | 'out';
    reason: string;
    original: string;
    delivered: { dir: 'in' | 'out'; text: string }[];
  };
}

export interface Finding {
  rule: string;
  level: 'error' | 'warning' | 'note';
  /** The message of the first occurrence. `row`, `path` and `header` are those of the first too. */
  message: string;
  count: number;
  /** The side that broke the rule. */
  side: 'client' | 'server';
  fix: string;
  spec: string;
  connection: string;
  /** An offset for `rows`. */
  row: number;
  path?: string;
  header?: string;
}

export interface AuditOptions {
  /** Another user's credential. */
  secondHeaders?: Record<string, string>;
  replicas?: string[];
  /** The id of one of your A2A tasks. The default is your latest. */
  task?: string;
}

/** Whatever is left out is detected. */
export interface ConnectOptions {
  headers?: Record<string, string>;
  route?: 'auto' | 'direct' | 'relay';
  protocol?: 'mcp' | 'a2a';
  version?: string;
  transport?: 'streamable-http' | 'http+sse' | 'websocket' | 'json-rpc' | 'http+json' | 'grpc';
  subprotocol?: string;
  /** The MCP client capabilities to declare. */
  capabilities?: object;
  /** Further origins that may be dialled and sent the headers, such as one that a card names. */
  trust?: string[];
}

export interface SaveOptions {
  /** Only the rows that match, with the requests that they belong to. */
  filter?: string;
  /** Further keys and values to mask, besides the secrets that are detected. */
  mask?: { keys?: string[]; values?: string[] };
  gzip?: boolean;
}

/** A delay is in milliseconds. `error` takes a JSON-RPC code, and `status` an HTTP status. */
export type Fault = `delay ${number}` | `error ${number}` | `status ${number}` | 'drop' | 'cut' | 'duplicate';

export interface HeldMessage {
  id: string;
  connection: string;
  /** `out` is from the client to the server. */
  dir: 'in' | 'out';
  /** The message alone, without its SSE fields or line ending. */
  text: string;
}

export interface Wirelens {
  /** Rejects with the diagnosis that the screen shows. */
  connect(address: string, options?: ConnectOptions): Promise<Connection>;
  /** The open connections, including those named on the companion's command line. */
  connections(): Promise<Connection[]>;
  disconnect(connection: string): Promise<void>;
  /**
   * Starts a stdio server again, or reconnects. The connection keeps its id. Resolves once the new catalog is in, and
   * rejects with the diagnosis, such as a crash's stderr.
   */
  restart(connection: string): Promise<void>;
  /** Resolves once every page of every list has been fetched. */
  catalog(
    connection: string,
  ): Promise<Record<'tools' | 'resources' | 'templates' | 'prompts' | 'skills', { name: string }[]>>;
  /** Resolves to the operation's id without waiting for its outcome. A string is JSON text, sent digit for digit. */
  request(connection: string, method: string, params?: object | string): Promise<string>;
  /** Starts a new task in the open conversation. It never answers a waiting task: `approve` and `steer` do that. */
  message(connection: string, text: string): Promise<string>;
  cancel(operation: string): Promise<void>;
  approve(operation: string, answer?: object | string): Promise<void>;
  decline(operation: string): Promise<void>;
  /** Text for A2A; new arguments for MCP. */
  steer(operation: string, input: object | string): Promise<void>;
  /**
   * Acts on matching messages of every tap, also of one that joins later, and resolves to the rule's id once it is in
   * force. Without `times` it acts until it is removed.
   */
  intercept(filter: string, action: 'hold' | Fault, options?: { times?: number }): Promise<string>;
  /** What the rule has held stays held. */
  removeIntercept(rule: string): Promise<void>;
  /** Oldest first. */
  held(): Promise<HeldMessage[]>;
  /** With nothing more, forwards it as it is. `text` replaces it; `result` or `error` answers in the server's place. */
  release(
    held: string,
    how?: { text: string } | { result: object } | { error: { code: number; message: string } } | 'drop',
  ): Promise<void>;
  operations(): Promise<Operation[]>;
  rows(query?: { filter?: string; offset?: number; limit?: number }): Promise<{ total: number; rows: Row[] }>;
  findings(): Promise<Finding[]>;
  /** Resolves once every probe has been answered. */
  audit(connection: string, options?: AuditOptions): Promise<void>;
  /** As `wirelens check --full` prints it. */
  report(format: 'text' | 'json' | 'markdown' | 'junit'): Promise<string>;
  /** With its secrets masked. */
  save(format: 'wirelens' | 'har' | 'otlp', options?: SaveOptions): Promise<Blob>;
  /** Replaces the view, adds no row, and resolves once the file is indexed. */
  open(file: Blob): Promise<void>;
  /** Serves a capture inside the page, and resolves to one address for each server in it. */
  mock(file: Blob, options?: { pace?: 'instant' | 'recorded' }): Promise<string[]>;
}

declare global {
  /** Also known as `window.wirelens`. */
  var wirelens: Wirelens;
}
