/** The parts of a HAR entry that are read. Tools differ, so a member of an unexpected type counts as absent. */
import * as z from 'zod/mini';
import { hasBytes, type Header, type Observation } from '../../capture/records';
import { SharedHeaders } from '../../capture/shared-headers';
import { NO_BYTES } from '../../framing/bytes';
import { asArray, asObject, asString, type JsonObject } from '../../json/values';
import { bodyOf } from '../capture-file/read';
import { address, blindSpots, headers, RECORD_SCHEMAS, RECORDS, time } from '../capture-file/schemas';

const maybe = <T extends z.ZodMiniType>(schema: T) => z.catch(z.optional(schema), undefined);
const text = maybe(z.string());
const number = maybe(z.number());
const size = z.int().check(z.minimum(0));

/** A record's time in milliseconds since 1970, and its position in the capture. */
const stamp = z.tuple([time, size]);
export type Stamp = z.infer<typeof stamp>;

const requestFields = z.partial(
  z.omit(RECORDS.request, { type: true, method: true, url: true, headers: true }),
);
const responseFields = z.omit(RECORDS.response, {
  type: true,
  exchange: true,
  status: true,
  statusText: true,
  headers: true,
});
export type RequestFields = z.infer<typeof requestFields>;

/** What Wirelens adds to each entry of its own HAR, in `_wirelens`. */
const ownFields = z.object({
  address,
  blindSpots,
  exchange: size,
  carrier: number,
  follows: number,
  isContinuation: maybe(z.boolean()),
  request: z.extend(requestFields, { stamp }),
  response: maybe(z.extend(responseFields, { stamp })),
  close: maybe(z.extend(z.omit(RECORDS.close, { type: true, exchange: true }), { stamp })),
  chunks: z.array(z.tuple([time, size, size])),
  /** The chunks that a tap made: the index of each, and the id of its intervention. */
  injected: maybe(z.array(z.tuple([size, z.string()]))),
  records: maybe(z.array(z.unknown())),
});
export type OwnFields = z.infer<typeof ownFields>;

/** A record of the capture that is no part of an entry. */
export interface OwnRecord {
  stamp: Stamp;
  record: Observation;
  bytes: Uint8Array;
}

const stamped = z.object({ stamp, type: z.string() });

export function ownRecord(value: unknown): OwnRecord | undefined {
  const head = stamped.safeParse(value).data;
  const record = RECORD_SCHEMAS.get(head?.type)?.safeParse(value).data;
  const bytes = record && (hasBytes(record.type) ? bodyOf(value as JsonObject) : NO_BYTES);
  return record && bytes && { stamp: head!.stamp, record, bytes };
}

const message = z.object({
  type: text,
  time: number,
  opcode: number,
  data: text,
  _stamp: maybe(stamp),
  _request: maybe(requestFields),
  _isStderr: maybe(z.boolean()),
  _intervention: text,
  _headers: maybe(headers),
});
export type HarMessage = z.infer<typeof message>;

const messages = maybe(z.array(z.catch(message, {})));
const events = maybe(
  z.array(z.catch(z.object({ time: number, eventName: text, eventId: text, data: text }), {})),
);
const status = maybe(z.pipe(z.coerce.number(), z.int()));
const own = maybe(ownFields);

export type HarContent = Partial<Record<'text' | 'encoding' | 'mimeType', string> & { size: number }>;

function contentOf(value: unknown): HarContent {
  const content = asObject(value);
  return {
    text: asString(content.text),
    encoding: asString(content.encoding) ?? asString(content._encoding),
    mimeType: asString(content.mimeType),
    size: asFinite(content.size),
  };
}

const asFinite = (value: unknown): number | undefined =>
  Number.isFinite(value) ? (value as number) : undefined;

function headersIn(list: unknown): Header[] {
  const found: Header[] = [];
  for (const header of asArray(list)) {
    const { name, value } = asObject(header);
    // HTTP/2's pseudo-headers repeat the request line.
    if (typeof name === 'string' && typeof value === 'string' && name[0] !== ':') found.push([name, value]);
  }
  return found;
}

export interface HarEntry {
  /** NaN if it has no date. */
  startedAt: number;
  time: number | undefined;
  receiveTime: number | undefined;
  request: {
    method: string;
    url: string;
    headers: Header[];
    postData: HarContent;
    bodySize: number | undefined;
  };
  response: {
    status: number;
    statusText: string;
    headers: Header[];
    content: HarContent;
    failure: string | undefined;
  };
  messages: HarMessage[];
  events: NonNullable<z.infer<typeof events>>;
  own: OwnFields | undefined;
}

/** What every entry has is read by hand, since a schema takes longer over it than parsing does. */
export class EntryReader {
  readonly #sent = new SharedHeaders();
  readonly #received = new SharedHeaders();
  #validUrl: string | undefined;

  /** Returns undefined if the entry has no method or no valid URL. */
  read(value: unknown): HarEntry | undefined {
    const entry = asObject(value);
    const [request, response] = [asObject(entry.request), asObject(entry.response)];
    const { method, url } = request;
    if (typeof method !== 'string' || typeof url !== 'string') return undefined;
    if (url !== this.#validUrl && !URL.canParse(url)) return undefined;
    if (url !== this.#validUrl) this.#validUrl = url;
    return {
      startedAt: Date.parse(asString(entry.startedDateTime) ?? ''),
      time: asFinite(entry.time),
      receiveTime: asFinite(asObject(entry.timings).receive),
      request: {
        method,
        url: this.#validUrl,
        headers: this.#sent.of(headersIn(request.headers)),
        postData: contentOf(request.postData),
        bodySize: asFinite(request.bodySize),
      },
      response: {
        status:
          (Number.isSafeInteger(response.status)
            ? (response.status as number)
            : status.parse(response.status)) ?? 0,
        statusText: asString(response.statusText) ?? '',
        headers: this.#received.of(headersIn(response.headers)),
        content: contentOf(response.content),
        // Chrome writes the first, and Playwright the second.
        failure: asString(response._error) || asString(response._failureText),
      },
      messages: (entry._webSocketMessages ? messages.parse(entry._webSocketMessages) : undefined) ?? [],
      events: (entry._eventSourceMessages ? events.parse(entry._eventSourceMessages) : undefined) ?? [],
      own: entry._wirelens ? own.parse(entry._wirelens) : undefined,
    };
  }
}
