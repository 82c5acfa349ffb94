/** Explains requests that got no response. A page is never told why, so it has to find out indirectly. */
import type { Diagnosis } from '../capture/records';
import { httpUrl, isLocalNetwork, isLoopback } from './address';
import { diagnosisOf, explainAnswer, type Explanation } from './diagnose';
import type { Line } from './line';
import type { Probe, Probes } from './probes';

/** Asked before anything is sent, since the browser would block it. */
export function diagnoseMixedContent(address: URL, pageOrigin: string | undefined): Diagnosis | undefined {
  if (!pageOrigin?.startsWith('https:') || address.protocol !== 'http:' || isLoopback(address))
    return undefined;
  return {
    title: 'The browser would block this as mixed content',
    step: 'Checking the address; nothing was sent',
    cause: `This page came over https, and may not call ${address.origin}, which is plain http.`,
    action:
      'Use the server’s https address, forward its port to localhost, or run Wirelens on your own machine.',
  };
}

export async function diagnoseProbe(probe: Probe, line: Line, probes: Probes): Promise<Diagnosis> {
  const { pageOrigin } = line;
  const { request, response } = probe.exchange;
  if (response || probe.timedOut) return diagnosisOf(probe, explainAnswer(probe, pageOrigin));
  const isBlocked = pageOrigin !== undefined && (await isListening(request.url, line, probes));
  return diagnosisOf(
    probe,
    isBlocked ? explainCors(probe, probes, pageOrigin) : explainSilence(probe, pageOrigin),
  );
}

async function isListening(url: string, line: Line, probes: Probes): Promise<boolean> {
  const purpose = 'is anything listening?';
  const transfer = line.send({
    method: 'HEAD',
    url,
    headers: [],
    opaque: true,
    pace: 'brief',
    cause: {},
    purpose,
  });
  return (await probes.run(purpose, transfer)).exchange.response !== undefined;
}

const headerNames = ({ exchange }: Probe): string[] =>
  exchange.request.headers.map(([name]) => name).filter((name) => name.toLowerCase() !== 'accept');

function explainCors(probe: Probe, probes: Probes, pageOrigin: string): Explanation {
  const { url, method } = probe.exchange.request;
  const passed = probes.made.findLast(
    ({ exchange }) => exchange.response && exchange.request.url === url && exchange.request.method === method,
  );
  const added = passed ? headerNames(probe).filter((name) => !headerNames(passed).includes(name)) : [];
  // Later requests need more than the one that was blocked, so name them all at once.
  const needed = new Set([
    ...probes.made.flatMap(headerNames),
    'Mcp-Name',
    'Mcp-Session-Id',
    'Authorization',
  ]);
  return {
    title: 'The server is up, but CORS probably blocks this page',
    cause:
      added.length > 0
        ? `An earlier request got through. This one added ${added.join(' and ')}, which the server’s preflight answer does not seem to allow.`
        : 'Something answers at this address, but the browser may not show its response to a page from another origin.',
    action:
      'Have the server answer OPTIONS with 204 and no sign-in, and add these headers to every response.',
    fix: [
      `Access-Control-Allow-Origin: ${pageOrigin}`,
      'Access-Control-Allow-Methods: GET, POST, DELETE',
      `Access-Control-Allow-Headers: ${[...needed].join(', ')}`,
      'Access-Control-Expose-Headers: Mcp-Session-Id, WWW-Authenticate',
    ].join('\n'),
  };
}

function explainSilence({ exchange }: Probe, pageOrigin: string | undefined): Explanation {
  const url = new URL(exchange.request.url);
  const page = httpUrl(pageOrigin ?? '');
  const needsPermission = page && !isLocalNetwork(page) && isLocalNetwork(url);
  const causes = [
    'The server is not running, or the host or port is wrong.',
    url.protocol === 'https:' &&
      'A certificate that is not trusted, or a server that speaks plain http, looks the same.',
    needsPermission && 'So does a browser that denies this site access to the local network.',
  ];
  return {
    title: `Nothing seems to be listening at ${url.host}`,
    cause: causes.filter(Boolean).join(' '),
    action: `Start the server or correct the address${needsPermission ? ', and allow local network access in this site’s settings' : ''}, then connect again.`,
  };
}
