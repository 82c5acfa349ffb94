/** Which credentials go with a request. They go to trusted origins alone, and a header that the user set wins. */
import { headerValue, mergeHeaders } from '../capture/headers';
import type { Header } from '../capture/records';
import { isConcealed } from './concealer';
import type { LiveConnection } from './live-connection';
import type { HttpRequest, Network } from './ports';
import type { Outgoing } from './transfer';

export type Unsigned = HttpRequest & Pick<Outgoing, 'isRaw' | 'userHeaders'>;

export const isAuthorization = ([name]: Header): boolean => name.toLowerCase() === 'authorization';

/** Then no OAuth is started, and no token of it is sent. */
export const hasOwnAuthorization = ({ userHeaders }: LiveConnection): boolean =>
  userHeaders.some(isAuthorization);

export const credentialsOf = ({ keyring, userHeaders }: LiveConnection): Header[] =>
  mergeHeaders(keyring?.headers ?? [], userHeaders);

export function withKeyParameters({ keyring }: LiveConnection, address: string): string {
  if (!keyring?.parameters.length) return address;
  const url = new URL(address);
  for (const [name, value] of keyring.parameters) url.searchParams.set(name, value);
  return url.href;
}

/** A recorded request, with today's credentials where it has stand-ins for those of its time. */
export function revealed<T extends Pick<HttpRequest, 'url' | 'headers'>>(
  line: LiveConnection,
  request: T,
): T {
  const { url, headers } = request;
  if (!line.trusts(url)) return request;
  return {
    ...request,
    url: isConcealed(url) ? withKeyParameters(line, url) : url,
    headers: headers.map(([name, value]) => [
      name,
      isConcealed(value) ? (headerValue(credentialsOf(line), name) ?? value) : value,
    ]),
  };
}

export function withCredentials<T extends Unsigned>(line: LiveConnection, request: T, network: Network): T {
  const isBare = request.opaque || ['HEAD', 'OPTIONS', 'SEND'].includes(request.method);
  const isLocal = request.channel !== undefined && request.channel !== 'websocket';
  if ((isBare && !request.isRaw) || isLocal || !line.trusts(request.url)) return request;
  const url = withKeyParameters(line, request.url);
  if (request.channel && network.pageOrigin) return { ...request, url };
  const { userHeaders: headers = credentialsOf(line) } = request;
  return {
    ...request,
    url,
    headers: request.isRaw ? mergeHeaders(headers, request.headers) : mergeHeaders(request.headers, headers),
    // A browser keeps Authorization from another origin, but no other header.
    stopsAtRedirect: request.stopsAtRedirect || request.isRaw || !headers.every(isAuthorization),
  };
}
