/** What the core needs from its surroundings. The worker passes in the browser's; the command line, Node's. */
import type { GivenSecret } from '../../capture/masking/given-secrets';
import type {
  Channel,
  ChunkRecord,
  CloseRecord,
  Header,
  ResponseRecord,
  Vantage,
} from '../../capture/records';

export interface Clock {
  /** Milliseconds since 1970, which never go back. */
  now(): number;
  /** Returns a function that calls it off. */
  after(milliseconds: number, callback: () => void): () => void;
  /** Lets waiting commands run. */
  nextTask(): Promise<void>;
}

export interface HttpRequest {
  method: string;
  url: string;
  headers: Header[];
  body?: string | Uint8Array;
  channel?: Channel;
  /** Asks only whether anything answers, which CORS does not forbid. */
  opaque?: boolean;
  /** A browser must not follow a redirect, since it would take the user's headers along. */
  stopsAtRedirect?: boolean;
}

export type Head = Omit<ResponseRecord, 'type' | 'exchange'> & {
  /** Those that a process was started with. They are for masking, and enter no record. */
  secrets?: GivenSecret[] | undefined;
};
export type Piece = { bytes: Uint8Array } & Pick<ChunkRecord, 'isStderr' | 'headers'> & Pick<Head, 'secrets'>;
export type Ending = Pick<CloseRecord, 'reason' | 'code'>;

export interface HttpResponse {
  head: Head;
  /** Rejects if the connection breaks. Nothing is read ahead, so a slow reader slows the server. */
  read(): Promise<Piece | Ending>;
  /** Sends one message on a channel. */
  write?(bytes: Uint8Array): void;
}

export interface Network extends Vantage {
  /** The origin of the page on whose behalf a browser enforces CORS and blocks mixed content. */
  pageOrigin?: string;
  /** How many requests to this origin can be open at once. */
  slots(origin: string): number;
  /** The user named or confirmed this origin. A network outside the browser dials no other. */
  trust?(origin: string): void;
  send(request: HttpRequest, signal: AbortSignal): Promise<HttpResponse>;
}

export interface Networks {
  direct: Network;
  /** Present while a companion is paired, for the addresses that it can reach. */
  relay?: (address: URL) => Network | undefined;
}

/** What a browser says in place of a redirect that it was told not to follow. */
export const HIDDEN_REDIRECT = 'a redirect whose target is hidden';

/** Why a request through the relay ended, when the relay did. */
export const COMPANION_GONE = 'the companion has stopped';

/** Why a request to the demo ended, when the demo's code did not come. */
export const DEMO_GONE = 'the demo could not be loaded';

export const sleep = (clock: Clock, milliseconds: number): Promise<void> =>
  new Promise((resolve) => clock.after(milliseconds, resolve));
