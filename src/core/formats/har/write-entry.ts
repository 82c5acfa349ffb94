import { headerValue, sentHeaders } from '../../capture/headers';
import { isBlanked, ONLY_ZEROS } from '../../capture/masking/stand-ins';
import type {
  BlindSpot,
  ChunkRecord,
  CloseRecord,
  Header,
  RequestRecord,
  ResponseRecord,
  Timed,
} from '../../capture/records';
import { concatBytes, decodeUtf8, toBase64, utf8Text } from '../../framing/bytes';
import type { HarMessage, OwnFields, Stamp } from './schema';

interface Ordered<T> {
  record: Timed<T>;
  bytes: Uint8Array;
  /** Its place in the capture, which settles the order of what happened at the same time. */
  order: number;
}

/** An exchange that has not been written yet, as far as it has come. */
export interface OpenExchange {
  address: string;
  blindSpots: BlindSpot[];
  request: Ordered<RequestRecord>;
  response?: Ordered<ResponseRecord>;
  /** The chunks of its response and, on a channel, what the client sent. */
  parts: Ordered<ChunkRecord | RequestRecord>[];
  close?: Ordered<CloseRecord>;
  /** What a tap did to its messages, in words. */
  interventions?: Set<string>;
  /** Its start is in an earlier entry. */
  continues?: { hadResponse: boolean };
  /** Records that HAR has no place for, which a growing file stores with the next entry. */
  records?: unknown[];
}

type Stamper = (item: Ordered<unknown>) => Stamp;

/** A body is written in slices. Their size is a multiple of three, so that slices of base64 can be joined. */
const SLICE = 3 << 18;

/** An object's text without its closing brace, so that members too large for one string can follow. */
const unclosed = (value: object): string => JSON.stringify(value).slice(0, -1);

/** The streaming JSON parser can drop U+FEFF from a string, so text that has one goes as base64. */
function plainText(bytes: Uint8Array): string | undefined {
  const text = utf8Text(bytes);
  return text?.includes('\uFEFF') ? undefined : text;
}

/** The bytes of a record that is no part of an entry, under the names that a capture file has for them. */
export function bytesMember(bytes: Uint8Array): { text?: string; base64?: string } {
  if (bytes.length === 0) return {};
  const text = plainText(bytes);
  return text === undefined ? { base64: toBase64(bytes) } : { text };
}

const pairs = (list: Iterable<Header> = []): object[] =>
  Array.from(list, ([name, value]) => ({ name, value }));

export function* entryText(open: OpenExchange, startedAt: number): Generator<string> {
  const { request, response, parts, close } = open;
  const stamp: Stamper = ({ record, order }) => [startedAt + record.at, order];
  const end = (close ?? parts.at(-1) ?? response ?? request).record.at;
  const wait = (response?.record.at ?? end) - request.record.at;
  const receive = end - request.record.at - wait;
  const isChannel = request.record.channel !== undefined && (!response || response.record.status < 300);
  const chunks = isChannel ? [] : parts;
  const body = concatBytes(chunks.map(({ bytes }) => bytes));

  yield unclosed({
    startedDateTime: new Date(startedAt + request.record.at).toISOString(),
    time: wait + receive,
    comment:
      open.interventions &&
      `Wirelens stepped in: ${[...open.interventions].join(', ')}. The entry is what the client saw.`,
    cache: {},
    timings: { send: 0, wait, receive },
    request: requestOf(open),
    _resourceType: isChannel ? 'websocket' : 'fetch',
  });
  yield `,"response":${unclosed(responseOf(open))},"content":`;
  yield* contentText(body, headerValue(response?.record.headers, 'content-type') ?? 'x-unknown');
  yield `},"_wirelens":${unclosed(ownFields(open, stamp))},"chunks":`;
  yield* listText(chunks, (chunk) => [...stamp(chunk), chunk.bytes.length]);
  yield '}';
  if (isChannel) {
    yield ',"_webSocketMessages":';
    yield* listText(parts, (part) => messageOf(part, stamp(part)));
  }
  yield '}';
}

/** The members of a request that HAR has fields of its own for. */
const IN_ENTRY = ['type', 'at', 'method', 'url', 'headers'] as const;

function without<T extends object, Key extends keyof T>(record: T, ...keys: Key[]): Omit<T, Key> {
  const rest = {} as T;
  for (const key of Object.keys(record) as Key[]) if (!keys.includes(key)) rest[key] = record[key];
  return rest;
}

/** Only the command's own network, which lists the headers that it added, knows the version. A browser does not say. */
const versionOf = (response: ResponseRecord | undefined): string =>
  response?.isHttp2 ? 'HTTP/2' : response?.addedHeaders ? 'HTTP/1.1' : '';

function requestOf({ request: { record, bytes }, response }: OpenExchange): object {
  const { method, url } = record;
  const headers = sentHeaders(record, response?.record);
  const mimeType = headerValue(headers, 'content-type') ?? '';
  const text = plainText(bytes);
  const postData = text === undefined ? { text: toBase64(bytes), _encoding: 'base64' } : { text };
  return {
    method,
    url,
    httpVersion: record.isObserved ? '' : versionOf(response?.record),
    cookies: [],
    headers: pairs(headers),
    queryString: pairs(url.includes('?') && URL.canParse(url) ? new URL(url).searchParams : []),
    postData: bytes.length > 0 ? { mimeType, ...postData } : undefined,
    headersSize: -1,
    bodySize: bytes.length,
  };
}

function responseOf({ response, close }: OpenExchange): object {
  const { status = 0, statusText = '', headers } = response?.record ?? {};
  return {
    status,
    statusText,
    httpVersion: response?.record.isHttp10 ? 'HTTP/1.0' : versionOf(response?.record),
    cookies: [],
    headers: pairs(headers),
    redirectURL: headerValue(headers, 'location') ?? '',
    headersSize: -1,
    bodySize: -1,
    _error: close?.record.by === 'network' ? close.record.reason : undefined,
  };
}

function* contentText(body: Uint8Array, mimeType: string): Generator<string> {
  const text = plainText(body);
  const encoding = text === undefined ? 'base64' : undefined;
  const comment = isBlanked(decodeUtf8(body.subarray(0, 1024))) ? `${ONLY_ZEROS}.` : undefined;
  yield `${unclosed({ size: body.length, mimeType, encoding, comment })},"text":"`;
  if (text === undefined) {
    for (let start = 0; start < body.length; start += SLICE)
      yield toBase64(body.subarray(start, start + SLICE));
  } else {
    for (let start = 0, end; start < text.length; start = end) {
      end = start + SLICE;
      // A slice must not end between the halves of a surrogate pair.
      if (text.codePointAt(end - 1)! > 0xffff) end++;
      yield JSON.stringify(text.slice(start, end)).slice(1, -1);
    }
  }
  yield '"}';
}

export function* listText<T>(items: T[], valueOf: (item: T) => unknown): Generator<string> {
  yield '[';
  for (const [index, item] of items.entries()) yield (index > 0 ? ',' : '') + JSON.stringify(valueOf(item));
  yield ']';
}

function messageOf({ record, bytes }: OpenExchange['parts'][number], stamp: Stamp): HarMessage {
  const text = plainText(bytes);
  return {
    type: record.type === 'request' ? 'send' : 'receive',
    time: stamp[0] / 1000,
    opcode: text === undefined ? 2 : 1,
    data: text ?? toBase64(bytes),
    _stamp: stamp,
    ...(record.type === 'chunk'
      ? { _isStderr: record.isStderr, _headers: record.headers, _intervention: record.intervention }
      : { _request: without(record, ...IN_ENTRY) }),
  };
}

function ownFields(open: OpenExchange, stamp: Stamper): Omit<OwnFields, 'chunks'> {
  const { address, blindSpots, request, response, parts, close, continues, records } = open;
  const injected = (request.record.channel ? [] : parts).flatMap(({ record }, index): [number, string][] =>
    record.type === 'chunk' && record.intervention ? [[index, record.intervention]] : [],
  );
  const { exchange, carrier, follows } = request.record;
  const about = without(request.record, ...IN_ENTRY, 'exchange', 'carrier', 'follows');
  const head = continues?.hadResponse ? undefined : response;
  return {
    address,
    blindSpots,
    exchange,
    carrier,
    follows,
    isContinuation: continues && true,
    request: { stamp: stamp(request), ...about },
    response: head && {
      stamp: stamp(head),
      ...without(head.record, 'type', 'at', 'exchange', 'status', 'statusText', 'headers'),
    },
    close: close && { stamp: stamp(close), ...without(close.record, 'type', 'at', 'exchange') },
    injected: injected.length > 0 ? injected : undefined,
    records,
  };
}
