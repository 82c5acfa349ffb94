/** Responses that come from something in front of the server, or in its place, and whose status misleads. */
import { headerValue, isGrpc, mediaType } from '../../capture/headers';
import type { ResponseRecord } from '../../capture/records';
import { isHttpError, type Exchange } from '../exchanges/exchange';
import { isPage, withOtherScheme, type Explanation } from './explanation';
import { explainClientCertificate, PROXY_WANTS_CREDENTIALS } from './tls-and-proxy';

interface Signature {
  /** Any status fits if this is absent. */
  statuses?: number[];
  /** Either the header or the body is enough, since CORS may hide the header and only the body's start is kept. */
  header?: [name: string, value: RegExp];
  body?: RegExp;
  explain(url: URL): Explanation;
}

export const explainWantsTls = (url: URL): Explanation => ({
  title: 'This port expects https',
  cause: `${url.host} speaks TLS, and the address is plain ${url.protocol.slice(0, -1)}.`,
  action: `Begin the address with ${withOtherScheme(url).protocol}//.`,
  retry: { label: `Use ${withOtherScheme(url).protocol.slice(0, -1)}`, address: withOtherScheme(url).href },
});

const SIGNATURES: Signature[] = [
  {
    // With a bearer token, the gateway complains that it is no AWS signature.
    statuses: [403],
    header: ['x-amzn-errortype', /^(MissingAuthenticationToken|IncompleteSignature)/],
    body: /"Missing Authentication Token"|key=value pair \(missing equal-sign\)|requires 'Credential' parameter/,
    explain: () => ({
      title: 'AWS API Gateway has no such route',
      cause:
        'Whatever its message says of authentication, this is its answer to a path or a method that is not deployed. Less often, the route wants an IAM signature, which Wirelens cannot make.',
      action: 'Check the path, which begins with the stage, as in /prod/mcp, and that the route allows POST.',
    }),
  },
  {
    statuses: [403, 429, 503],
    header: ['cf-mitigated', /challenge/],
    body: /<title>Just a moment|\/cdn-cgi\/challenge-platform\/h\//,
    explain: () => botCheck('Cloudflare'),
  },
  { header: ['x-amzn-waf-action', /challenge|captcha/], explain: () => botCheck('AWS WAF') },
  {
    header: ['x-vercel-mitigated', /challenge/],
    body: /<title>Vercel Security Checkpoint/,
    explain: () => botCheck('Vercel'),
  },
  {
    body: /Attention Required! \| Cloudflare|^error code: 10(0[6-9]|10|20)\b|<title>Request Rejected|_Incapsula_Resource|errors(\.|&#46;)edgesuite|Request blocked\.\s+We can't connect|(Web Page|Website) Blocked/i,
    explain: () => ({
      title: 'A firewall blocked the request',
      cause:
        'This is the block page of a web firewall, on your network or before the server. The server did not get the request.',
      action:
        'Ask whoever runs the firewall to allow it. The response usually holds an id by which they can find the rule.',
    }),
  },
  {
    header: ['ngrok-error-code', /_6024$/],
    body: /ERR_NGROK_6024/,
    explain: () => tunnelWarning('ngrok', 'ngrok-skip-browser-warning: 1'),
  },
  {
    statuses: [511],
    body: /<title>Tunnel website ahead/,
    explain: () => tunnelWarning('localtunnel', 'bypass-tunnel-reminder: 1'),
  },
  {
    header: ['ngrok-error-code', /_(3200|8012)$/],
    body: /ERR_NGROK_(3200|8012)|^error code: 1033\b|<title>Cloudflare Tunnel error/,
    explain: () => ({
      title: 'The tunnel does not reach the server',
      cause: 'The tunnel’s provider answered, but the tunnel is offline or nothing listens at its far end.',
      action: 'Start the server and the tunnel. A new tunnel may have a new address.',
    }),
  },
  {
    statuses: [400, 497],
    body: /plain HTTP request was sent to HTTPS|HTTP request to an HTTPS server|plain HTTP to an SSL-enabled|host and port requires TLS/,
    explain: explainWantsTls,
  },
  {
    statuses: [400, 403, 495, 496],
    body: /No required SSL certificate was sent|The SSL certificate error|403\.7 - Forbidden|Client Certificate Required/,
    explain: ({ host }) => explainClientCertificate(host),
  },
  // Its answer to a wrong password, where others say 407.
  {
    statuses: [401],
    header: ['www-authenticate', /realm="Tinyproxy"/],
    explain: () => PROXY_WANTS_CREDENTIALS,
  },
  {
    header: ['server', /^AirTunes/],
    explain: ({ port }) => ({
      title: 'This port belongs to AirPlay',
      cause: `The AirPlay Receiver of macOS listens on port ${port}, and it answered instead of your server.`,
      action: 'Run the server on another port, or turn AirPlay Receiver off in System Settings.',
    }),
  },
];

const botCheck = (vendor: string): Explanation => ({
  title: `${vendor} wants proof of a human visitor`,
  cause: 'Its bot check answered instead of the server. No MCP or A2A client can pass it.',
  action: `Exempt this path from the check in the site’s ${vendor} settings, or ask its owner to.`,
});

const tunnelWarning = (vendor: string, header: string): Explanation => ({
  title: `${vendor} shows its warning page`,
  cause: 'It takes the request for a visit to a web site, and did not pass it on.',
  action: 'Add this header under Options, or with --header:',
  fix: header,
});

const SPEAKS_GRPC: Explanation = {
  title: 'This port speaks gRPC',
  cause: 'A gRPC server has no agent card, and MCP does not use gRPC.',
  action:
    'Connect to the address of the agent’s card, or choose the transport gRPC under Options, or with --transport grpc.',
};

/** Some gRPC servers answer what is not gRPC with a bare 415. */
const isFromGrpc = ({ status, headers, isHttp2 }: ResponseRecord): boolean =>
  mediaType(headers).startsWith('application/grpc') ||
  (status === 415 && isHttp2 === true && !mediaType(headers));

export function explainGateway(exchange: Exchange): Explanation | undefined {
  const { request, response, bodyStart } = exchange;
  if (isFromGrpc(response!)) return isGrpc(request.headers) ? undefined : SPEAKS_GRPC;
  // The server's own answer may well quote such a page.
  const text =
    (isHttpError(exchange) || isPage(exchange)) && !bodyStart.includes('"jsonrpc"') ? bodyStart : '';
  return SIGNATURES.find(
    ({ statuses, header, body }) =>
      (statuses?.includes(response!.status) ?? true) &&
      (header?.[1].test(headerValue(response!.headers, header[0]) ?? '') || body?.test(text)),
  )?.explain(new URL(request.url));
}
