/** The errors of Node's network, which the command and the relay pass on. A browser gives a page none of these. */
import { isGrpc } from '../../capture/headers';
import type { Exchange } from '../exchanges/exchange';
import { hasTls, withOtherScheme, type Explanation } from './explanation';
import { explainTlsOrProxy } from './tls-and-proxy';

export const explainNoTls = (url: URL): Explanation => ({
  title: 'This port does not speak https',
  cause: `${url.host} answers without TLS.`,
  action: `Begin the address with ${withOtherScheme(url).protocol}//. Nothing is encrypted then.`,
  retry: { label: `Use ${withOtherScheme(url).protocol.slice(0, -1)}`, address: withOtherScheme(url).href },
});

export const REFUSED = /ECONNREFUSED/;
export const HUNG_UP = /ECONNRESET|EPIPE|UND_ERR_SOCKET|socket hang up/;
export const NOT_HTTP = /HPE_INVALID_CONSTANT|Expected HTTP\//;

const ERRORS: [RegExp, (url: URL, exchange: Exchange) => Explanation][] = [
  [
    REFUSED,
    ({ host }) => ({
      title: `Nothing seems to be listening at ${host}`,
      cause: 'The server is not running, or the host or port is wrong.',
      action: 'Start the server or correct the address. A server in a container needs its port published.',
    }),
  ],
  [
    /you have not named or confirmed/,
    ({ origin, host }) => ({
      title: `Nothing was sent to ${host}`,
      cause: 'Wirelens dials another origin only once you trust it.',
      action: `Press Trust above the catalog, or run the command with --trust ${origin}.`,
    }),
  ],
  [
    /ENOTFOUND|EAI_(AGAIN|FAIL|NONAME)/,
    ({ hostname }) => ({
      title: `The name ${hostname} was not found`,
      cause: /^[^.]+$|\.docker\.internal$|\.svc(\.cluster\.local)?$/.test(hostname)
        ? 'DNS gave no address for it. A container’s or a service’s name works only inside its own network.'
        : 'DNS gave no address for it. It is misspelt, or known only on another network, or you are offline.',
      action:
        'Check the spelling and your VPN. For a container, use localhost and its published port. If your network needs a proxy, set HTTPS_PROXY.',
    }),
  ],
  [
    /ETIMEDOUT|UNREACH|UND_ERR_CONNECT_TIMEOUT|EADDRNOTAVAIL/,
    ({ host }) => ({
      title: `${host} cannot be reached from this network`,
      cause: 'The host is down, or there is no route to it, or a firewall drops the connection.',
      action: 'Check the address and your VPN. If your network needs a proxy, set HTTPS_PROXY.',
    }),
  ],
  [/does not speak TLS|WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG/, explainNoTls],
  [
    NOT_HTTP,
    ({ host }) => ({
      title: `${host} does not speak HTTP`,
      cause: 'Something answered there in another protocol, as a database or an SSH server would.',
      action: 'Check the port.',
    }),
  ],
  [
    /ERR_HTTP2_(STREAM|SESSION)_ERROR/,
    () => ({
      title: 'The server reset the request',
      cause: 'It, or a gateway in front of it, ended the HTTP/2 stream with an error code and no answer.',
      action: 'Look at the server’s log.',
    }),
  ],
  [
    /ERR_HTTP2_(INVALID_CONNECTION_HEADERS|HEADER_SINGLE_VALUE)/,
    ({ host }) => ({
      title: 'A header cannot be sent in HTTP/2',
      cause: `${host} speaks nothing else, so the request was not sent.`,
      action: 'Remove that header, or give it only once.',
    }),
  ],
  [
    HUNG_UP,
    (url, { isDetection }) => ({
      title: 'The server hung up without answering',
      cause: isDetection
        ? 'It may have crashed on the request. Docker does the same if the server in the container listens on 127.0.0.1 instead of 0.0.0.0.'
        : 'It may have crashed on the request, or a proxy may have cut the connection.',
      action: `Look at the server’s log.${isDetection && hasTls(url) ? ' Some hang up when they miss a client certificate, which wirelens takes with --cert FILE.' : ''}`,
    }),
  ],
];

export function explainCompression({ close }: Exchange): Explanation | undefined {
  const reason = close?.reason ?? '';
  if (!reason.includes('body could not be uncompressed')) return undefined;
  return {
    title: 'The answer’s compression is broken',
    cause: `The server answered, but ${reason}.`,
    action: 'Have the server, or a proxy in front of it, send the Content-Encoding that the body really has.',
  };
}

const NOT_HTTP_2 =
  /did not answer in HTTP\/2|does not speak TLS|WRONG_VERSION_NUMBER|NO_APPLICATION_PROTOCOL/;

const explainNoGrpc = (url: URL): Explanation => ({
  title: `${url.host} does not speak gRPC ${hasTls(url) ? 'with' : 'without'} TLS`,
  cause: `It may speak it ${hasTls(url) ? 'without' : 'with'} TLS, or it may be another server’s port.`,
  action: `If the card names only a host and a port, pick the other Interface, or run the command with --trust ${withOtherScheme(url).origin}.`,
});

export function explainNetworkError(exchange: Exchange): Explanation | undefined {
  const { request, close } = exchange;
  const reason = (close?.by === 'network' && close.reason) || '';
  const url = new URL(request.url);
  if (isGrpc(request.headers) && NOT_HTTP_2.test(reason))
    return explainTlsOrProxy(reason, url) ?? explainNoGrpc(url);
  return (
    explainTlsOrProxy(reason, url) ?? ERRORS.find(([pattern]) => pattern.test(reason))?.[1](url, exchange)
  );
}
