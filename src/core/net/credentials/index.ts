/** Adds credentials to requests, but only for trusted origins. A header that the user set wins over a sign-in's. */
import { accessStatus, headerValue, isSecretName, mergeHeaders } from '../../capture/headers';
import type { Header, ProtocolId } from '../../capture/records';
import { challengeOf, lacksScope } from '../../model/causes/statuses';
import type { Exchange } from '../../model/exchanges/exchange';
import type { HttpRequest, Network } from '../ports';
import type { Outgoing } from '../transport/transfer';
import type { HelpedHeaders } from './helper';
import { isRedacted } from './redactor';
import type { Scheme } from './scheme';

/** The part of a `LiveConnection` that decides which credentials a request gets. */
export interface CredentialSource {
  /** The headers that the user entered for the connection. */
  readonly userHeaders: Header[];
  readonly credentials: Credentials | undefined;
  readonly helped?: HelpedHeaders | undefined;
  trusts(url: string): boolean;
}

export type Unsigned = HttpRequest & Pick<Outgoing, 'isRaw' | 'userHeaders'>;

export const isAuthorization = ([name]: Header): boolean => name.toLowerCase() === 'authorization';

/** Whether a header says who is calling. MCP's own, such as the session id, may be secret but do not. */
export const identifiesUser = ([name]: Header): boolean => isSecretName(name) && !/^mcp-/i.test(name);

/** If so, OAuth is not offered and no OAuth token is sent. */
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

/** Returns a recorded request with the current credentials in place of its redacted ones. */
export function withCurrentCredentials<T extends Pick<HttpRequest, 'url' | 'headers'>>(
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
  const takesNoCredentials = request.opaque || ['HEAD', 'OPTIONS', 'SEND'].includes(request.method);
  const isLocal = request.channel !== undefined && request.channel !== 'websocket';
  if ((takesNoCredentials && !request.isRaw) || isLocal || !live.trusts(request.url)) return request;
  const url = withKeyParameters(live, request.url);
  if (request.channel && network.pageOrigin) return { ...request, url };
  const { userHeaders: headers = credentialHeaders(live) } = request;
  return {
    ...request,
    url,
    headers: request.isRaw ? mergeHeaders(headers, request.headers) : mergeHeaders(request.headers, headers),
    // On a redirect to another origin, a browser drops Authorization but would forward any other header.
    stopsAtRedirect: request.stopsAtRedirect || request.isRaw || !headers.every(isAuthorization),
  };
}

/** The tokens and keys from signing in to one server, shared by all connections to it. */
export interface Credentials {
  readonly id: string;
  readonly isSignedIn: boolean;
  /** The latest request that was refused for missing credentials or a missing scope. */
  readonly refusal: Exchange | undefined;
  readonly headers: Header[];
  /** API keys that go in the query string. */
  readonly parameters: Header[];
  /** The security schemes that an agent's card declares. */
  schemes: Scheme[];
  /** Known for a stored login. No other is then tried, since looking for a card would take the token to other paths. */
  readonly protocol: ProtocolId | undefined;
  /** Takes note of the status that a request with a token got, and returns whether a new token might help. */
  mayRenew(sent: HttpRequest, status: number): boolean;
  /** Resolves to whether there is a newer token than the one that was refused. */
  renew(refused: HttpRequest): Promise<boolean>;
}

export { challengeOf, lacksScope };

export const wantsSignIn = (exchange: Exchange): boolean =>
  accessStatus(exchange) === 401 || lacksScope(exchange);
