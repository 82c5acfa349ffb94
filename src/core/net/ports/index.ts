/** What the core needs from its surroundings. The worker passes in the browser's; the command line, Node's. */
import type { GivenSecret } from '../../capture/masking/known/given-secrets';
import type {
  Channel,
  ChunkRecord,
  CloseRecord,
  Header,
  ResponseRecord,
  Vantage,
} from '../../capture/records';

export interface Clock {
  /** Milliseconds since 1970. The value never decreases. */
  now(): number;
  /** Starts a timer, and returns a function that cancels it. */
  after(milliseconds: number, callback: () => void): () => void;
  /** Yields to the event loop, so that waiting commands can run. */
  nextTask(): Promise<void>;
}

export interface HttpRequest {
  method: string;
  url: string;
  headers: Header[];
  body?: string | Uint8Array;
  channel?: Channel;
  /** The id of the tap whose server it is for. The relay sends it from that tap's process. */
  tap?: string | undefined;
  /** A `no-cors` request. It shows only whether anything answers, and CORS cannot block it. */
  opaque?: boolean;
  /** A browser must not follow a redirect, since it would take the user's headers along. */
  stopsAtRedirect?: boolean;
  /** A browser may go by an earlier CORS preflight. A later one then proves nothing about whether this was sent. */
  reusesPreflight?: boolean;
}

export type Head = Omit<ResponseRecord, 'type' | 'exchange'> & {
  /** The secrets that a process was started with. They are used for masking, and are never recorded. */
  secrets?: GivenSecret[] | undefined;
};
/** A chunk of a response's body, or one message on a channel. */
export type Piece = { bytes: Uint8Array } & Pick<ChunkRecord, 'isStderr' | 'headers'> & Pick<Head, 'secrets'>;
export type Ending = Pick<CloseRecord, 'reason' | 'code' | 'trailers'>;

export interface HttpResponse {
  head: Head;
  /** Rejects if the connection breaks. Nothing is read ahead, so a slow reader slows the server. */
  read(): Promise<Piece | Ending>;
  /** Sends one message on a channel. */
  write?(bytes: Uint8Array): void;
}

/** What a page can learn of why its browser blocks a request. */
export interface Browser {
  userAgent: string;
  /** Whether this site may reach loopback, or else the local network. Undefined if the browser has no such permission. */
  localPermission(isLoopback: boolean): Promise<'granted' | 'denied' | 'prompt' | undefined>;
}

export interface Network extends Vantage {
  /** Set in a browser, which enforces CORS and blocks mixed content for this origin. */
  pageOrigin?: string;
  browser?: Browser;
  /** How many requests to this origin can be open at once. */
  slots(origin: string): number;
  /** Called for each origin that the user named or confirmed. A network outside the browser connects to no other. */
  trust?(origin: string): void;
  send(request: HttpRequest, signal: AbortSignal): Promise<HttpResponse>;
}

export interface Networks {
  direct: Network;
  /** Present while a companion is paired, for the addresses that it can reach. */
  relay?: (address: URL) => Network | undefined;
}

/** In the head of a process, this header says how a config had it started. */
export const CIRCUMSTANCES = 'Circumstances';

/** The close reason of a relayed request when the relay itself has gone. */
export const COMPANION_GONE = 'the companion has stopped';

/** The close reason of a request to the demo when the demo's code failed to load. */
export const DEMO_GONE = 'the demo could not be loaded';

/** The close reason of a request to a mock that this page does not run. */
export const MOCK_GONE = 'the mock is not running';

export const sleep = (clock: Clock, milliseconds: number): Promise<void> =>
  new Promise((resolve) => clock.after(milliseconds, resolve));
