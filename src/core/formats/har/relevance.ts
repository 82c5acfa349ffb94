import { headerValue, mediaType } from '../../capture/headers';
import { decodeUtf8 } from '../../framing/bytes';
import type { Frame } from '../../framing/frame';
import { reframe } from '../../framing/framers';
import { Json } from '../../json/json';
import { envelopesIn, isAgentCard, protocolOfMessage } from '../detect-protocol';
import type { Flow, Step } from './flow';

/** `likely` traffic counts only at an address where something `certain` was seen too. */
type Relevance = 'certain' | 'likely' | undefined;

const PROTOCOL_HEADER = /^(mcp-(session-id|protocol-version|method)|(x-)?a2a-(version|extensions))$/i;
const CARD_PATH = /\/\.well-known\/agent(-card)?\.json$/;
const SURE_ROUTE = /\/(message:(send|stream)|tasks\/[^/]+:subscribe|extendedAgentCard)$/;
/** The paths of A2A's HTTP+JSON binding, under the interface's own. */
export const REST_ROUTE =
  /(\/v1)?\/(message:\w+|tasks(\/[^/]+(\/pushNotificationConfigs(\/[^/]+)?)?)?|extendedAgentCard)$|\/v1\/card$/;
const SAMPLED_MESSAGES = 20;

export const isEventStream = ({ head }: Flow): boolean => mediaType(head?.headers) === 'text/event-stream';

export const asksForCard = ({ request }: Flow): boolean =>
  request.url.includes('.well-known') && CARD_PATH.test(new URL(request.url).pathname);

/** Finds an agent card by its content, since an agent may serve it at any path. */
export function cardIn({ request, head, steps }: Flow): Json | undefined {
  const mayHold = request.method === 'GET' && mediaType(head?.headers).endsWith('json');
  const text = mayHold && steps[1] ? decodeUtf8(steps[1].bytes) : '';
  const json = /"(skills|supportedInterfaces)"/.test(text) ? Json.tryParse(text) : undefined;
  return json && isAgentCard(json) ? json : undefined;
}

/** Returns the URL that an HTTP+SSE stream tells its client to post to. */
export function endpointOf(flow: Flow): URL | undefined {
  const step = isEventStream(flow) ? flow.steps[1] : undefined;
  const first = step && decodeUtf8(step.bytes).includes('endpoint') ? eventIn(step) : undefined;
  const path = first?.sse?.event === 'endpoint' && first.text;
  return path && URL.canParse(path, flow.request.url) ? new URL(path, flow.request.url) : undefined;
}

export function relevanceOf(flow: Flow): Relevance {
  const { method, url, headers, channel } = flow.request;
  if (!/^(http|ws)s?:/.test(url) || method === 'OPTIONS') return undefined;
  if (headers.some(([name]) => PROTOCOL_HEADER.test(name))) return 'certain';
  const { pathname } = new URL(url);
  const texts = channel
    ? flow.steps.slice(0, SAMPLED_MESSAGES).map(({ bytes }) => decodeUtf8(bytes))
    : [decodeUtf8(flow.body), ...(isEventStream(flow) ? firstEvents(flow) : [])];
  const envelopes = texts.flatMap((text) =>
    text.includes('"jsonrpc"') ? envelopesIn(Json.tryParse(text)) : [],
  );
  const isCertain =
    /\b(mcp|a2a)\b/i.test(headerValue(headers, 'sec-websocket-protocol') ?? '') ||
    envelopes.some(protocolOfMessage) ||
    SURE_ROUTE.test(pathname) ||
    asksForCard(flow) ||
    cardIn(flow) ||
    endpointOf(flow);
  if (isCertain) return 'certain';
  const wantsStream = method === 'GET' && headerValue(headers, 'accept')?.includes('event-stream');
  const isLikely = channel || wantsStream || method === 'DELETE' || REST_ROUTE.test(pathname);
  return isLikely || texts[0]?.includes('"jsonrpc"') ? 'likely' : undefined;
}

/** A step of an SSE stream holds at most one event. */
const eventIn = ({ bytes }: Step): Frame => reframe('unterminated-sse', bytes);

const firstEvents = ({ steps }: Flow): string[] =>
  steps.slice(0, SAMPLED_MESSAGES).map((step) => eventIn(step).text ?? '');
