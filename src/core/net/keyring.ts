import type { Header } from '../capture/records';
import type { Exchange } from '../model/exchanges/exchange';
import type { LiveConnection } from './live-connection';
import type { HttpRequest } from './ports';
import type { Scheme } from './scheme';

/** What signing in to a server has got, as its connections use it. */
export interface Keyring {
  readonly id: string;
  readonly isSignedIn: boolean;
  /** The latest request that the server wanted credentials, or more of them, for. */
  readonly refusal: Exchange | undefined;
  readonly headers: Header[];
  /** For the query. */
  readonly parameters: Header[];
  /** The ways to sign in that an agent's card declares. */
  schemes: Scheme[];
  /** Hears the status that a request with its credentials got, and says whether a new token may do better. */
  mayRenew(sent: HttpRequest, status: number): boolean;
  /** Resolves to whether there is a newer token than the one that was refused. */
  renew(refused: HttpRequest): Promise<boolean>;
  /** Hears how a request ended, which may be with a call to sign in. */
  hear(line: LiveConnection, exchange: Exchange): void;
}
