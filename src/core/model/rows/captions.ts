import { headerValue } from '../../capture/headers';
import { whyGarbled, whyInvalid, type Decoded } from '../../framing/decode';
import type { Frame } from '../../framing/frame';
import { errorText, type Envelope } from '../../framing/json-rpc';
import { bufferingSign } from '../checks/timing/buffering';
import {
  isHttpError,
  isResumption,
  isStream,
  redirectTarget,
  statusLine,
  type Exchange,
} from '../exchanges/exchange';
import { grpcFor } from '../exchanges/grpc';
import { counted, duration, joined, oneLine } from '../phrases';
import type { Caption, Protocol } from '../protocol';
import { resultText } from '../summaries';
import { hasEscapes, RESET, withOnlyColours, withoutEscapes } from '../terminal-text';
import type { RowClass } from './row-index';

/** What the row of a frame says. It depends on nothing that changes, so it can be worked out again at any time. */
export function frameCaption(
  frame: Frame,
  decoded: Decoded,
  row: RowClass,
  protocol: Protocol | undefined,
): Caption {
  const exchange = row.exchange!;
  if (decoded.type === 'message') {
    const { label, summary } = messageCaption(decoded.envelope, row, protocol);
    const probe = row.from === 'client' && exchange.request.probe;
    return {
      label: oneLine(row.connection.record.appOf ? appLabel(label) : label),
      summary: oneLine(probe ? `audit: ${probe}` : summary),
    };
  }
  const whole = frame.text ?? frame.sse?.stray ?? '';
  const text = oneLine(whole);
  if (decoded.type === 'comment') return { label: text, summary: '' };
  if (decoded.type === 'event') return eventCaption(frame, text);
  if (decoded.type === 'log')
    return terminalCaption(exchange.request.channel === 'app' ? 'console' : 'stderr', whole);
  if (row.kind === 'invalid') {
    const why = whyInvalid(frame, decoded);
    return frame.type === 'line' && !whyGarbled(frame)
      ? terminalCaption('stray stdout', text ? whole : 'a blank line', why)
      : { label: 'cannot decode', summary: `${why} ${text}` };
  }
  if (row.from === 'client') {
    const { method, url, purpose, probe } = exchange.request;
    return { label: method, summary: joined(probe ? `audit: ${probe}` : purpose, text || url) };
  }
  const target = redirectTarget(exchange);
  if (target) return { label: statusLine(exchange), summary: `to ${oneLine(target.href)}` };
  const summary = joined(exchange.responseType === 'text/html' && 'an HTML page', resultText(whole));
  const name = isHttpError(exchange) && !isResumption(exchange) && callName(row, exchange.call?.method);
  if (name) return { label: oneLine(`${name} failed`), summary: joined(statusLine(exchange), summary) };
  return { label: statusLine(exchange), summary: joined(exchange.request.purpose, summary) };
}

/** A tool or a prompt goes by its own name, and any other call by its method. */
function callName({ operation, exchange }: RowClass, method: string | undefined): string | undefined {
  const isNamed = operation?.method === 'tools/call' || operation?.method === 'prompts/get';
  if (!isNamed || (method !== operation.method && method !== 'tasks/result')) return method;
  // The title of a raw request, or of a saved response, is not a name.
  const isTitledByName = !operation.isRaw && !exchange!.request.restMethod;
  return isTitledByName ? operation.title : (exchange!.call?.params.get('name').string ?? method);
}

function messageCaption(envelope: Envelope, row: RowClass, protocol: Protocol | undefined): Caption {
  const { label, summary } = protocol?.describe(envelope, row.method) ?? genericCaption(envelope);
  if (row.kind !== 'response') return { label, summary };
  const name = callName(row, row.method);
  if (label === 'failed') return { label: name ? `${name} failed` : 'error', summary };
  return { label: name ? `${name} result` : label, summary };
}

function genericCaption(envelope: Envelope): Caption {
  if (envelope.type === 'error') return { label: 'failed', summary: errorText(envelope.error) };
  if (envelope.type === 'result') return { label: 'result', summary: resultText(envelope.result.text) };
  return { label: envelope.method, summary: envelope.params.text };
}

/** An app's tools/call must not be taken for the one that goes on to the server, and its notifications differ only at the end. */
const appLabel = (label: string): string => `app: ${label.replace(/^ui\/(notifications\/)?/, '')}`;

/** Enough for a row's worth of words, each with colour codes of its own. */
const TERMINAL_CHARACTERS = 1500;

function terminalCaption(label: string, text: string, remark?: string): Caption {
  const start = text.slice(0, TERMINAL_CHARACTERS);
  const summary = joined(oneLine(withoutEscapes(start)), remark);
  return hasEscapes(start)
    ? { label, summary, ansi: joined(withOnlyColours(start) + RESET, remark) }
    : { label, summary };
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
  if (request.channel === 'app') return { label: 'app started', summary: response!.statusText };
  if (request.channel === 'webhook') {
    return { label: 'webhook listening', summary: headerValue(response!.headers, 'location') ?? '' };
  }
  const subprotocol = headerValue(response!.headers, 'sec-websocket-protocol');
  return {
    label: 'socket open',
    summary: subprotocol ? `subprotocol ${oneLine(subprotocol)}` : 'no subprotocol',
  };
}

const CHANNEL_NOUNS = { websocket: 'socket', stdio: 'process', webhook: 'webhook', app: 'app' };

export function closeCaption(exchange: Exchange): Caption {
  const { request, response, eventCount } = exchange;
  const { at, by, reason, isCut, intervention } = exchange.close!;
  if (isCut) return { label: 'not observable', summary: reason ?? '' };
  const what = request.channel ? CHANNEL_NOUNS[request.channel] : isStream(exchange) ? 'stream' : 'request';
  const extent = `after ${duration(at - request.at)}${what === 'request' ? '' : `, ${counted(eventCount, 'event')}`}`;
  if (intervention) return { label: `${what} closed by Wirelens`, summary: extent };
  if (by === 'server') {
    const label = request.channel === 'stdio' ? 'process exited' : `${what} closed by server`;
    const grpc = response && grpcFor(response);
    const status = grpc && (grpc.statusName(exchange) ?? 'no gRPC status');
    return { label, summary: joined(reason, status, bufferingSign(exchange) ?? extent) };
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
