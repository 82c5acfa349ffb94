/** What the core needs from its surroundings. The worker passes in the browser's; tests pass in Node's. */
import type { BlindSpot, Header, Route } from '../capture/records';

export interface Clock {
  /** Monotonic, in milliseconds. */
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
  body?: string;
  /** Asks only whether anything answers, which CORS does not forbid. */
  opaque?: boolean;
}

export interface HttpResponse {
  status: number;
  statusText: string;
  headers: Header[];
  redirectedTo?: string;
  /** The next chunk of the body; nothing at its end. */
  read(): Promise<Uint8Array | undefined>;
}

export interface Network {
  route: Route;
  blindSpots: BlindSpot[];
  /** The origin of the page on whose behalf a browser enforces CORS and blocks mixed content. */
  pageOrigin?: string;
  /** How many requests to this origin can be open at once. */
  slots(origin: string): number;
  send(request: HttpRequest, signal: AbortSignal): Promise<HttpResponse>;
}

export const sleep = (clock: Clock, milliseconds: number): Promise<void> =>
  new Promise((resolve) => clock.after(milliseconds, resolve));
