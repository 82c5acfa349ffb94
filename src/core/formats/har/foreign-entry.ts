import { Json } from '../../json/json';
import { headerValue, mediaType } from '../../capture/headers';
import type { Header } from '../../capture/records';
import { decodeUtf8, NO_BYTES } from '../../framing/bytes';
import { byteSize } from '../../model/phrases';
import { bytesOf, CHUNK, messageStep, stepAt, type Step, type Flow } from './flow';
import type { HarEntry } from './schema';
import { eventSteps } from './sse-events';

const NO_BODY = 'the HAR holds no body for it';
/** Firefox cuts a body at this size, and does not always record the true one. */
const FIREFOX_BODY_LIMIT = 2 ** 20;
const MAX_TIME = 1e14;

const bounded = (time: number | undefined): number => Math.min(Math.max(time || 0, 0), MAX_TIME);

/** Reads an entry that a browser or a proxy wrote. If it has no date, it starts at `lastStart`. */
export function foreignFlow(entry: HarEntry, lastStart: number): Flow {
  const { method, url, headers, postData } = entry.request;
  const { status, statusText, content, failure } = entry.response;
  const isSocket = status === 101 || /^wss?:/.test(url);
  const time = bounded(entry.startedAt) || lastStart;
  const end = time + bounded(entry.time);
  const flow: Flow = {
    time,
    request: isSocket
      ? { method, url: url.replace(/^http/, 'ws'), headers, channel: 'websocket' }
      : { method, url, headers },
    body: bytesOf(postData) ?? NO_BYTES,
    steps: [],
  };
  const close = (by: 'client' | 'server' | 'network', reason?: string, isCut = false): Flow => {
    const ending = isCut
      ? { type: 'close' as const, by, reason, isCut }
      : { type: 'close' as const, by, reason };
    // Unlike push, concat leaves no spare room, and every flow is kept until the file has been read.
    flow.steps = flow.steps.concat([stepAt(end, ending)]);
    return flow;
  };
  const fail = (reason: string, isCut?: boolean): Flow =>
    close(/abort|cancel/i.test(reason) ? 'client' : 'network', reason, isCut);
  const note = (at: number, title: string, omission: string): void => {
    const text = `The tool that wrote the HAR ${omission}.`;
    flow.steps.push(stepAt(at, { type: 'note', connection: '', cause: {}, title, text }));
  };
  if (!isSocket && isShortOf(flow.body, entry.request.bodySize, headers)) {
    flow.isCut = true;
    note(time, 'body not in the file', `left out all or part of what was sent with ${method} ${url}`);
  }
  if (status <= 0) return fail(failure || 'the HAR holds no response');

  const head = { type: 'response' as const, statusText, status, headers: headersOf(entry) };
  flow.head = head;
  const headTime = isSocket ? time : Math.max(end - bounded(entry.receiveTime), time);
  flow.steps.push(stepAt(headTime, head));
  /** Chrome counts in seconds, Playwright in milliseconds. */
  const timeOf = (stamp = 0): number => bounded(stamp > 1e11 ? stamp : stamp * 1000) || headTime;

  if (status === 101) {
    for (const message of entry.messages) {
      if (message.type === 'error') return fail(message.data ?? 'an error');
      if ((message.opcode ?? 1) <= 2) flow.steps.push(messageStep(message, timeOf(message.time)));
    }
    flow.lacksBody = flow.steps.length === 1;
    // No tool records how a socket was closed.
    return failure ? fail(failure) : flow;
  }

  const body = bytesOf(content);
  const isStream = mediaType(flow.head.headers) === 'text/event-stream';
  const events = entry.events.map((event) => ({ ...event, time: timeOf(event.time) }));
  const whole: Step[] = body?.length ? [stepAt(end, CHUNK, body)] : [];
  const chunks = isStream ? eventSteps(body, events, headTime, end) : whole;
  flow.steps = flow.steps.concat(chunks);
  const mayBeEmpty = [202, 204].includes(status) || headerValue(flow.head.headers, 'content-length') === '0';
  const isRedirect = status >= 300 && status < 400;
  const isShort = !mayBeEmpty && !isRedirect && isShortOf(body, content.size, flow.head.headers);
  const shouldHaveBody =
    status < 300 ? isStream || method !== 'DELETE' : status >= 400 && content.size !== 0 && !body;
  flow.lacksBody = chunks.length === 0 && !mayBeEmpty && (shouldHaveBody || isShort);
  const isCut = isShort && body !== undefined && body.length > 0;
  flow.isCut ||= isCut;
  if (flow.lacksBody) note(end, 'body not in the file', `left out the response to ${method} ${url}`);
  const omission = flow.lacksBody
    ? NO_BODY
    : isCut && `the HAR holds only the first ${byteSize(body.length)} of it`;
  // Chrome marks a request as aborted when the page never reads its empty body, which is no failure.
  if (failure && !mayBeEmpty) return fail(failure, Boolean(omission));
  return close('server', omission || undefined, Boolean(omission));
}

/** Whether the body on the wire was longer than the one in the file. */
function isShortOf(body: Uint8Array = NO_BYTES, size = 0, headers: Header[]): boolean {
  const declared = headerValue(headers, 'content-encoding')
    ? 0
    : Number(headerValue(headers, 'content-length'));
  if (body.length >= Math.max(size, declared || 0) && body.length !== FIREFOX_BODY_LIMIT) return false;
  // Tools count a byte-order mark, or base64, in different ways. JSON that parses is whole.
  return !Json.tryParse(decodeUtf8(body));
}

/** Some tools drop the headers of a response and keep its type. */
function headersOf({ response }: HarEntry): Header[] {
  const { headers, content } = response;
  const type = content.mimeType;
  return type?.includes('/') && !mediaType(headers) ? [...headers, ['Content-Type', type]] : headers;
}
