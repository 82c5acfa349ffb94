import { headerValue } from '../../capture/headers';
import type { Diagnosis } from '../../capture/records';
import { errorText } from '../../framing/json-rpc';
import {
  isOnChannel,
  isStream,
  redirectTarget,
  statusLine,
  type Exchange,
} from '../../model/exchanges/exchange';
import { inParentheses } from '../../model/exchanges/unanswered';
import { frameLimitText } from '../../model/limits';
import { clip, duration } from '../../model/phrases';
import { challengeOf, lacksScope } from '../credentials';
import { HIDDEN_REDIRECT } from '../ports';
import type { Probe } from '../transport/probes';

export type Explanation = Pick<Diagnosis, 'title' | 'cause' | 'action' | 'fix' | 'retry'>;

/** Adds the evidence to an explanation: the step, the status and the start of the body. */
export function diagnosisOf({ step, exchange, reply }: Probe, explanation: Explanation): Diagnosis {
  return {
    ...explanation,
    step: `${step} (${exchange.request.method} ${exchange.request.url})`,
    status: isOnChannel(exchange) ? exchange.carrier?.close?.reason : statusLine(exchange),
    body: clip(exchange.bodyStart.trim(), 600) || undefined,
    row: reply?.row ?? exchange.lastRow,
  };
}

export const explainFrameTooLarge = (): Explanation => ({
  title: 'A frame was too large',
  cause: `${frameLimitText()} That is a limit of Wirelens, not of the protocol.`,
  action: 'Have the server send less at once, then connect again. No call is sent again.',
});

const CHECK_THE_PATH =
  'Enter the MCP endpoint, which usually ends in /mcp, or the address of an A2A agent or of its card.';

function otherPath({ pathname, origin, search }: URL): Pick<Explanation, 'action' | 'retry'> {
  const retry = { label: 'Try /mcp', address: `${origin}/mcp${search}` };
  return { action: CHECK_THE_PATH, ...(pathname === '/' && { retry }) };
}

export const GIVE_CREDENTIALS =
  'Sign in, or enter a valid bearer token or the right header beside the address and connect again.';

const UNTERMINATED: Explanation = {
  title: 'The server’s answer is an unterminated event',
  cause: 'No blank line follows its data, so strict clients hang or drop it.',
  action: 'End every SSE event with two line feeds.',
  retry: { label: 'Accept such events', pins: { acceptsUnterminated: true } },
};

function explainRedirect(from: URL, target: URL | undefined): Explanation {
  if (!target) {
    const cause = 'The browser hides the target from this page, so Wirelens did not send your headers there.';
    return {
      title: 'The server redirects',
      cause,
      action: 'Enter the final address. Often only a trailing slash differs.',
    };
  }
  if (from.protocol === 'https:' && target.protocol === 'http:') {
    return {
      title: 'The server redirects from https to http',
      cause: `It names ${target.href}. That downgrade was not followed, and no credentials went over it. Usually the server does not know that a proxy ends TLS for it.`,
      action: 'Have the server trust X-Forwarded-Proto, or use the same address over https.',
      retry: { label: 'Use it over https', address: target.href.replace('http', 'https') },
    };
  }
  return {
    title: 'The server redirects',
    cause: `It names ${target.href}. A redirect is not followed to another origin, in a loop, or where clients would turn the POST into a GET.`,
    action: 'If you trust that address, connect to it.',
    retry: { label: `Connect to ${target.host}`, address: target.href },
  };
}

const isMislabelled = (exchange: Exchange): boolean =>
  exchange.call?.answered === false &&
  (isStream(exchange) ? /^\s*\{.*"jsonrpc"/s : /^data: ?\{/m).test(exchange.bodyStart);

/** Explains a probe that got a response, or timed out waiting for one. */
export function explainAnswer(probe: Probe, pageOrigin: string | undefined): Explanation {
  const { request, response, responseType, bodyStart, carrier } = probe.exchange;
  const status = response?.status ?? 0;
  const isPage = responseType === 'text/html' || /^\s*<(!doctype|html)/i.test(bodyStart);

  if (probe.isUnterminated && !probe.reply) return UNTERMINATED;
  const target = redirectTarget(probe.exchange);
  if (target || response?.statusText === HIDDEN_REDIRECT)
    return explainRedirect(new URL(request.url), target);
  if (probe.timedOutAfter) {
    return {
      title: 'The server did not answer',
      cause: `${response ? 'It began a response, but no complete answer' : 'Nothing'} came within ${duration(probe.timedOutAfter)}. It may be starting up, stuck, or behind a proxy that holds responses back.`,
      action: 'Look at the server’s log, then connect again.',
    };
  }
  if (status === 401) {
    const challenge = challengeOf(probe.exchange);
    const sentOne = headerValue(request.headers, 'authorization') !== undefined;
    return {
      title: sentOne ? 'The server refused the credentials' : 'The server wants credentials',
      cause: `${sentOne ? 'The token is wrong, has expired, or is meant for another server.' : 'The request had no Authorization header.'}${challenge ? ` The server’s challenge: ${challenge}` : ''}`,
      action: GIVE_CREDENTIALS,
    };
  }
  if (lacksScope(probe.exchange)) {
    const cause = `The server’s challenge: ${challengeOf(probe.exchange) ?? 'not observable'}`;
    return { title: 'The token lacks a scope', cause, action: GIVE_CREDENTIALS };
  }
  if (status === 403 || status === 421) {
    return {
      title: 'The server turned the request away',
      cause: 'It probably does not allow this Host or Origin. The response body may give another reason.',
      action: 'Allow these values on the server, then connect again.',
      fix: `Host: ${new URL(request.url).host}${pageOrigin ? `\nOrigin: ${pageOrigin}` : ''}`,
    };
  }
  if (status >= 500) {
    return {
      title: 'The server failed',
      cause: 'The server, or a proxy in front of it, had an error. That says nothing about its protocol.',
      action: 'Look at the server’s log, then connect again.',
    };
  }
  if (status === 404) {
    return {
      title: 'No MCP or A2A endpoint at this path',
      cause: `The server is up, but knows neither this path nor an agent card.${isPage ? ' It sent an HTML error page.' : ''}`,
      ...otherPath(new URL(request.url)),
    };
  }
  const socket = status === 101 ? probe.exchange : isOnChannel(probe.exchange) ? carrier : undefined;
  if (socket?.close && socket.close.by !== 'client' && !probe.reply) {
    return {
      title: 'The server closed the WebSocket',
      cause: `It did so before it answered${inParentheses(socket.close.reason)}. It may want credentials, or speak another protocol.`,
      action: 'Look at the server’s log, then connect again.',
    };
  }
  if (request.channel === 'websocket' && status !== 101) {
    return {
      title: 'The server refused the WebSocket',
      cause: 'It answered the handshake in plain HTTP. The path or the subprotocol may be wrong.',
      action: 'Check both, or connect to its http address.',
    };
  }
  if (isMislabelled(probe.exchange)) {
    return {
      title: 'The answer does not fit its Content-Type',
      cause: `It is labelled ${responseType || 'with none'}, but is ${isStream(probe.exchange) ? 'plain JSON' : 'an event stream'}, so no client reads it.`,
      action: 'Send events as text/event-stream, and one JSON message as application/json.',
    };
  }
  if (isPage) {
    return {
      title: 'This address is an HTML page',
      cause: 'It is a web site, a sign-in page or documentation, not the endpoint itself.',
      ...otherPath(new URL(request.url)),
    };
  }
  if (probe.reply?.envelope.type === 'error') {
    return {
      title: 'The server speaks JSON-RPC, but did not accept MCP or A2A',
      cause: `It answered: ${clip(errorText(probe.reply.envelope.error), 300)}. No agent card was found either.`,
      action: `If the error names something to change, change it. Otherwise: ${CHECK_THE_PATH}`,
    };
  }
  return {
    title: 'This is not an MCP or A2A endpoint',
    cause: /"(openapi|swagger)"\s*:/.test(bodyStart)
      ? 'It answered with an OpenAPI document, which describes a REST API.'
      : 'It answered, but neither in MCP nor with an agent card.',
    ...otherPath(new URL(request.url)),
  };
}
