/** The records that describe a connection. */

export type Header = [name: string, value: string];
export type ProtocolId = 'mcp' | 'a2a';
export type Route = 'direct' | 'relay';

/** Each protocol's transports, and what the screen calls them. WebSocket is standard in neither protocol. */
export const TRANSPORTS = {
  mcp: {
    'streamable-http': 'Streamable HTTP',
    'http+sse': 'HTTP+SSE (deprecated)',
    websocket: 'WebSocket (custom)',
    stdio: 'stdio',
  },
  a2a: { 'json-rpc': 'JSON-RPC', 'http+json': 'HTTP+JSON', websocket: 'WebSocket (draft)', grpc: 'gRPC' },
};
export type Transport<Id extends ProtocolId = ProtocolId> = { [P in Id]: keyof (typeof TRANSPORTS)[P] }[Id];

export const transportsOf = (protocol: ProtocolId): Transport[] =>
  Object.keys(TRANSPORTS[protocol]) as Transport[];

/** What a source cannot see, so that its absence from the capture proves nothing. */
export const BLIND_SPOTS = [
  'preflights',
  'redirect-hops',
  'unexposed-headers',
  'browser-headers',
  /** Messages may be missing anywhere, as in someone else's log or a filtered export. */
  'gaps',
  /** Only responses were saved. Each request is a placeholder, and the response's head may be assumed. */
  'requests',
] as const;
export type BlindSpot = (typeof BLIND_SPOTS)[number];

/** Where traffic is observed from, and so what cannot be seen. */
export interface Vantage {
  route: Route;
  blindSpots: BlindSpot[];
}

/** How a request from the command or the companion reached its server. A browser does not say. */
export interface Passage {
  /** Its host and port. */
  proxy?: string | undefined;
  isHttp2?: boolean | undefined;
  /** The server's certificate was not checked. */
  isInsecure?: boolean | undefined;
}

/** The options that the user pinned for a connection. Wirelens detects the rest. */
export interface Pins {
  route?: Route;
  protocol?: ProtocolId;
  version?: string;
  transport?: Transport;
  subprotocol?: string;
  /** The MCP client capabilities to declare, as JSON text. */
  capabilities?: string;
  /** Origins besides the address's own that may be dialled, and sent the user's headers. */
  trustedOrigins?: string[];
  /** Reads an SSE event that lacks its blank line, which strict clients never do. */
  acceptsUnterminated?: boolean;
  /** Resolves an `endpoint` event under the stream's own folder, for a server behind a path prefix. */
  keepsPrefix?: boolean;
  /** The user's headers and the session id may be stored in the browser, though never exported. */
  keepsCredentials?: boolean;
}

export interface Identity {
  protocol: ProtocolId;
  version: string;
  transport: Transport;
  name: string;
}

/** A button that connects again with another address or other options. */
export interface Retry {
  label: string;
  address?: string;
  pins?: Pins;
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
  retry?: Retry;
  /** The row that is the evidence. */
  row?: number;
}

/** The most characters in a tap's name, or its caller's. */
export const MAX_TAP_NAME = 100;

/** What the user calls the two ends of a tapped connection. */
export interface TapNames {
  /** The server's name, which is shown in place of the one that it gives itself. */
  name?: string | undefined;
  /** The client's. If another tap has this as its `name`, the two are one party. */
  caller?: string | undefined;
}

export interface ConnectionRecord extends Vantage, TapNames {
  type: 'connection';
  connection: string;
  address: string;
  pins?: Pins;
  /** The headers that the user set. */
  headers?: Header[];
  /** The client is someone else's, as behind a tap or in a file. */
  isObserved?: boolean;
  /** This connection carries only the probes of an audit of the named connection. */
  audits?: string;
  /** This connection carries only the OAuth requests that sign the named connection in. */
  signsIn?: string;
  /** This connection carries only what an app of the named connection's server and its host say to each other. */
  appOf?: string;
  /** In a file: from here on it holds only what was on the wire, and the rest is worked out when it is opened. */
  isWireOnly?: boolean;
  /** In a file: under these keys a `*` or a `0` may stand for a masked value that had no room for more. */
  shortStandInKeys?: string[];
}

/** From here on, the connection's requests take another route, or may go to more origins. */
export interface RouteRecord extends Vantage {
  type: 'route';
  connection: string;
  /** When a stored connection is resumed: the address and headers that the user has entered again. */
  address?: string;
  headers?: Header[];
  /** Those that the user has just trusted. They join its pins, unless the record came from a file. */
  trustedOrigins?: string[] | undefined;
}

/** What a driver concluded about its connection. With the phase `connected`, a diagnosis is only a warning. */
export interface StatusRecord {
  type: 'status';
  connection: string;
  phase: 'connected' | 'reconnecting' | 'lost' | 'failed' | 'closed';
  identity?: Identity;
  diagnosis?: Diagnosis;
}

/**
 * Wirelens starts the server's process again, or connects again, under the same connection. The restart ends with the
 * next status whose phase is not `reconnecting`, or with the next restart.
 */
export interface RestartRecord {
  type: 'restart';
  connection: string;
  /** Such as "src/orders.ts changed". */
  reason: string;
}
