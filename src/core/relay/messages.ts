/** The messages between a page and its companion. Each request is one stream on a shared WebSocket. */
import type { SignInPreset } from '../auth/oauth/options';
import type { GivenSecret } from '../capture/masking/known/given-secrets';
import type { Header, Observation, Pins, TapNames } from '../capture/records';
import { concatBytes, decodeUtf8, encodeUtf8 } from '../framing/bytes';
import type { Ending, Head, HttpRequest, Piece } from '../net/ports';
import type { Ticket } from './ticket';

export const RELAY_PATH = '/relay';
/** A hosted page and a companion may be of different releases. This changes when they could not understand each other. */
export const RELAY_PROTOCOL = 'wirelens.v2';
/** The token is sent as a subprotocol: a page can set no header on a handshake, and a query ends up in logs. */
export const tokenProtocol = (token: string): string => `token.${token}`;

/** A stream's flow-control window. Without it, one flood would hold up every other stream. */
export const WINDOW_BYTES = 4 << 20;
/** How much of the window a piece uses. Even an empty one takes memory. */
export const costOf = (bytes: Uint8Array): number => bytes.length + 64;

/** A request for this address streams what the taps have seen, a `TapEvent` in each piece. Its body is a `FeedRequest`. */
export const TAP_URL = 'tap:';

/** With a file's index after it, this streams a file that was named on the command line. */
export const FILE_URL = 'named-file:';

/** A request for this address calls a method of the `ProjectApi`. Both bodies are JSON. */
export const PROJECT_URL = 'project:';
/** The one request that a companion takes while it has no wirelens.json. */
export const CREATE_PROJECT = ['create'];

/** A request for this address calls a method of the `HubApi`, in the same way. */
export const INTERCEPT_URL = 'intercept:';

export interface NamedFile {
  index: number;
  name: string;
  size: number;
}

export interface TapInfo extends TapNames {
  id: string;
  /** The server's. */
  address: string;
  since: number;
}

export interface TapListing extends TapInfo {
  isRunning: boolean;
  /** It runs in the companion's own process, and ends with it. */
  isHosted: boolean;
}

/** A companion's taps. It comes with the hello, and again with each change. */
export interface TapNews {
  taps: TapListing[];
  ticket?: Ticket | undefined;
  /** The address of the page that shows the taps now, if that is another. */
  movedTo?: string | undefined;
}

export interface FeedRequest {
  /** How many observations of each tap the reader has already, from this companion or an earlier one. */
  seen?: Record<string, number | 'all'>;
  /** The taps that were running under the last companion. The feed gives them a moment to join this one. */
  awaited?: string[];
  /** The feed ends once it has caught up. */
  isSnapshot?: boolean;
}

export type TapEvent =
  | { type: 'tap'; tap: TapInfo; time: number }
  | { type: 'seen'; id: string; observation: Observation; time: number }
  | { type: 'end'; id: string; isWhole: boolean; time: number }
  /** All that the taps had seen when the feed began has been sent. */
  | { type: 'caught-up' };

/** A server that was named on the command line or in a config file. */
export interface Target {
  /** Its key in a config. */
  name?: string | undefined;
  address: string;
  headers: Header[];
  pins: Pins;
  oauth?: SignInPreset | undefined;
  /** Values in its address or its headers that are known to have come from a secret. */
  secrets?: GivenSecret[] | undefined;
  /** What its headers helper printed. */
  helpersHeaders?: Header[] | undefined;
  /** Its environment, if wirelens.json has several. */
  environment?: string | undefined;
  /** The paths whose changes restart it, if wirelens.json gives it some of its own. */
  watching?: string[] | undefined;
}

/** A request for this address runs a target's headers helper again, and is answered with those headers. */
export const helperUrlOf = ({ name, address }: Pick<Target, 'name' | 'address'>): string =>
  `headers-helper:${JSON.stringify([name, address])}`;

/** A watched file has changed. */
export interface FileChange {
  /** Such as "src/orders.ts changed". */
  reason: string;
  /** The server is about to restart by itself. The same change follows without this once it is back. */
  isExpected?: boolean;
  /** The expected restart is late. The page stops waiting, and the change follows again if the restart comes. */
  isOverdue?: boolean;
}

/** A change that a server may have made itself. Only the pages know when their servers were at work. */
export interface DoubtfulWrite {
  reason: string;
  /** In milliseconds since 1970. */
  writtenAt: number;
}

export interface Hello extends TapNews {
  targets: Target[];
  /** The paths whose changes restart the targets. */
  watching?: string[] | undefined;
  /** A config's entries that cannot be used. */
  skipped?: { name: string; problem: string }[] | undefined;
  files?: NamedFile[];
  /** The wirelens.json that the companion found, and the environment that --env names. */
  project?: { file: string; environment: string | undefined; since: number } | undefined;
  /** Where it would create a wirelens.json, if it found none. */
  newProject?: string | undefined;
}

export type PageMessage =
  | { type: 'trust'; url: string }
  | { type: 'open'; stream: number; request: Omit<HttpRequest, 'body'>; hasBody: boolean }
  | { type: 'write' | 'abort'; stream: number }
  | { type: 'working'; wasWorking: boolean }
  | { type: 'read'; stream: number; cost: number };

export type CompanionMessage =
  | ({ type: 'hello' } & Hello)
  | { type: 'changed'; address: string; change: FileChange }
  /** The page answers with `working`. */
  | { type: 'written'; write: DoubtfulWrite }
  | ({ type: 'taps' } & TapNews)
  | StreamMessage;

export type StreamMessage =
  | { type: 'head'; stream: number; head: Head }
  /** Their bytes follow one another. */
  | { type: 'pieces'; stream: number; pieces: (Omit<Piece, 'bytes'> & { size: number })[] }
  | { type: 'end'; stream: number; ending: Ending }
  | { type: 'error'; stream: number; reason: string };

const LF = 0x0a;

/** A line of JSON, and then the bytes as they are. */
export const pack = (
  message: PageMessage | CompanionMessage | TapEvent,
  bytes: Uint8Array | Uint8Array[] = [],
): Uint8Array => concatBytes([encodeUtf8(`${JSON.stringify(message)}\n`), bytes].flat());

export function unpack<Message>(packed: Uint8Array): [Message, Uint8Array] {
  const end = packed.indexOf(LF);
  return [JSON.parse(decodeUtf8(packed.subarray(0, end))) as Message, packed.subarray(end + 1)];
}
