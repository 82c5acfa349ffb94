import { headerValue, mergeHeaders } from '../../capture/headers';
import type { Header } from '../../capture/records';
import type { Exchange } from '../../model/exchanges/exchange';
import type { HttpRequest, Network } from '../ports/index';
import type { Outgoing } from '../transport/transfer';
import { isRedacted } from './redactor';
import type { Scheme } from './scheme';

/** Which credentials go with a request. They go to trusted origins alone, and a header that the user set wins. */

/** The part of a `LiveConnection` that decides which credentials a request gets. */
export interface CredentialSource {
  /** The headers that the user entered for the connection. */
  readonly userHeaders: Header[];
  readonly credentials: Credentials | undefined;
  trusts(url: string): boolean;
}

export type Unsigned = HttpRequest & Pick<Outgoing, 'isRaw' | 'userHeaders'>;

export const isAuthorization = ([name]: Header): boolean => name.toLowerCase() === 'authorization';

/** Then no OAuth is started, and no token of it is sent. */
export const hasOwnAuthorization = ({ userHeaders }: CredentialSource): boolean =>
  userHeaders.some(isAuthorization);

/** If such a request is refused, that says nothing about the connection's credentials. */
export const overridesAuthorization = ({ isRaw, headers }: Unsigned): boolean =>
  isRaw === true && headers.some(isAuthorization);

export const credentialHeaders = ({ credentials, userHeaders }: CredentialSource): Header[] =>
  mergeHeaders(credentials?.headers ?? [], userHeaders);

export function withKeyParameters({ credentials }: CredentialSource, address: string): string {
  if (!credentials?.parameters.length) return address;
  const url = new URL(address);
  for (const [name, value] of credentials.parameters) url.searchParams.set(name, value);
  return url.href;
}

/** A recorded request, with today's credentials where it has stand-ins for those of its time. */
export function revealed<T extends Pick<HttpRequest, 'url' | 'headers'>>(
  live: CredentialSource,
  request: T,
): T {
  const { url, headers } = request;
  if (!live.trusts(url)) return request;
  return {
    ...request,
    url: isRedacted(url) ? withKeyParameters(live, url) : url,
    headers: headers.map(([name, value]) => [
      name,
      isRedacted(value) ? (headerValue(credentialHeaders(live), name) ?? value) : value,
    ]),
  };
}

export function withCredentials<T extends Unsigned>(live: CredentialSource, request: T, network: Network): T {
  const isBare = request.opaque || ['HEAD', 'OPTIONS', 'SEND'].includes(request.method);
  const isLocal = request.channel !== undefined && request.channel !== 'websocket';
  if ((isBare && !request.isRaw) || isLocal || !live.trusts(request.url)) return request;
  const url = withKeyParameters(live, request.url);
  if (request.channel && network.pageOrigin) return { ...request, url };
  const { userHeaders: headers = credentialHeaders(live) } = request;
  return {
    ...request,
    url,
    headers: request.isRaw ? mergeHeaders(headers, request.headers) : mergeHeaders(request.headers, headers),
    // A browser keeps Authorization from another origin, but no other header.
    stopsAtRedirect: request.stopsAtRedirect || request.isRaw || !headers.every(isAuthorization),
  };
}

/** What signing in to a server has got, as its connections use it. */
export interface Credentials {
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
}
