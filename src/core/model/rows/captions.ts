import { headerValue } from '../../capture/headers';
import { whyInvalid, type Decoded } from '../../framing/decode';
import type { Frame } from '../../framing/frame';
import { errorText, type Envelope } from '../../framing/json-rpc';
import { bufferingSign } from '../checks/timing/buffering';
import { isStream, redirectTarget, statusLine, type Exchange } from '../exchanges/exchange';
import { counted, duration, joined, oneLine } from '../phrases';
import type { Caption, Protocol } from '../protocol';
import type { RowClass } from './row-index';

/** What the row of a frame says. It depends on nothing that changes, so it can be worked out again at any time. */
export function frameCaption(
  frame: Frame,
  decoded: Decoded,
  row: RowClass,
  protocol: Protocol | undefined,
): Caption {
  const exchange = row.exchange!;
  const text = oneLine(frame.text ?? frame.sse?.stray ?? '');
  if (decoded.type === 'message') {
    // A refusal of the credentials says nothing about the method.
    const isDenied = row.from === 'server' && [401, 403].includes(exchange.response?.status ?? 0);
    const { label, summary } =
      protocol?.describe(decoded.envelope, isDenied ? undefined : row.method) ??
      genericCaption(decoded.envelope);
    const probe = row.from === 'client' && exchange.request.probe;
    return { label: oneLine(label), summary: oneLine(probe ? `audit: ${probe}` : summary) };
  }
  if (decoded.type === 'comment') return { label: text, summary: '' };
  if (decoded.type === 'event') return eventCaption(frame, text);
  if (decoded.type === 'log') return { label: 'stderr', summary: text };
  if (row.kind === 'invalid') {
    const why = whyInvalid(frame, decoded);
    return frame.type === 'line'
      ? { label: 'stray stdout', summary: joined(text || 'a blank line', why) }
      : { label: 'cannot decode', summary: `${why} ${text}` };
  }
  if (row.from === 'client') {
    const { method, url, purpose, probe } = exchange.request;
    return { label: method, summary: joined(probe ? `audit: ${probe}` : purpose, text || url) };
  }
  const isPage = exchange.responseType === 'text/html';
  const target = redirectTarget(exchange);
  const summary = target ? `to ${oneLine(target.href)}` : joined(isPage && 'an HTML page', text);
  return { label: statusLine(exchange), summary };
}

function genericCaption(envelope: Envelope): Caption {
  if (envelope.type === 'error') return { label: 'error', summary: errorText(envelope.error) };
  if (envelope.type === 'result') return { label: 'result', summary: envelope.result.text };
  return { label: envelope.method, summary: envelope.params.text };
}

function eventCaption({ sse }: Frame, text: string): Caption {
  const id = sse?.id !== undefined && `id ${oneLine(sse.id)}`;
  const retry = sse?.retry !== undefined && `retry after ${duration(sse.retry)}`;
  const label =
    sse?.event && sse.event !== 'message' ? oneLine(sse.event) : `${id ? 'priming' : 'empty'} event`;
  return { label, summary: joined(text, id, retry) };
}

export function openCaption(exchange: Exchange): Caption {
  const { request, response } = exchange;
  if (request.channel === 'stdio') return { label: 'process started', summary: response!.statusText };
  if (request.channel === 'webhook') {
    return { label: 'webhook listening', summary: headerValue(response!.headers, 'location') ?? '' };
  }
  const subprotocol = headerValue(response!.headers, 'sec-websocket-protocol');
  return {
    label: 'socket open',
    summary: subprotocol ? `subprotocol ${oneLine(subprotocol)}` : 'no subprotocol',
  };
}

const CHANNEL_NOUNS = { websocket: 'socket', stdio: 'process', webhook: 'webhook' };

export function closeCaption(exchange: Exchange): Caption {
  const { request, response, eventCount } = exchange;
  const { at, by, reason, isCut } = exchange.close!;
  if (isCut) return { label: 'not observable', summary: reason ?? '' };
  const what = request.channel ? CHANNEL_NOUNS[request.channel] : isStream(exchange) ? 'stream' : 'request';
  const extent = `after ${duration(at - request.at)}${what === 'request' ? '' : `, ${counted(eventCount, 'event')}`}`;
  if (by === 'server') {
    const label = request.channel === 'stdio' ? 'process exited' : `${what} closed by server`;
    return { label, summary: joined(reason, bufferingSign(exchange) ?? extent) };
  }
  if (by === 'client') {
    return {
      label: `${what} closed by ${request.isObserved ? 'the client' : 'us'}`,
      summary: joined(reason, extent),
    };
  }
  if (!response) return { label: 'no response', summary: joined(reason, extent) };
  return { label: 'connection lost', summary: joined(extent, 'its last bytes may be missing', reason) };
}
