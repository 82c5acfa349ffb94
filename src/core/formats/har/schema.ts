/** The parts of a HAR entry that are read. Tools differ, so a member of an unexpected type counts as absent. */
import * as z from 'zod/mini';
import { hasBytes, type Header, type Observation } from '../../capture/records';
import { NO_BYTES } from '../../framing/bytes';
import type { JsonObject } from '../../json/values';
import { bodyOf } from '../capture-file/read';
import { address, blindSpots, headers, RECORD_SCHEMAS, RECORDS, time } from '../capture-file/schemas';

const maybe = <T extends z.ZodMiniType>(schema: T) => z.catch(z.optional(schema), undefined);
const text = maybe(z.string());
const number = maybe(z.number());
const size = z.int().check(z.minimum(0));

/** HTTP/2's pseudo-headers repeat the request line. */
const headerList = z.pipe(
  z.catch(z.array(maybe(z.object({ name: z.string(), value: z.string() }))), []),
  z.transform((list) =>
    list.flatMap((header): Header[] =>
      header && header.name[0] !== ':' ? [[header.name, header.value]] : [],
    ),
  ),
);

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

const content = z.object({
  text,
  encoding: text,
  _encoding: text,
  mimeType: text,
  size: number,
});
export type HarContent = z.infer<typeof content>;

export const harEntry = z.object({
  startedDateTime: text,
  time: number,
  timings: maybe(z.object({ receive: number })),
  request: z.object({
    method: z.string(),
    url: z.string().check(z.refine((url) => URL.canParse(url))),
    headers: headerList,
    postData: maybe(content),
    bodySize: number,
  }),
  response: maybe(
    z.object({
      status: maybe(z.pipe(z.coerce.number(), z.int())),
      statusText: text,
      headers: headerList,
      content: maybe(content),
      /** Chrome writes why a request failed here. */
      _error: text,
      /** Playwright writes it here. */
      _failureText: text,
    }),
  ),
  _webSocketMessages: maybe(z.array(z.catch(message, {}))),
  _eventSourceMessages: maybe(
    z.array(z.catch(z.object({ time: number, eventName: text, eventId: text, data: text }), {})),
  ),
  _wirelens: maybe(ownFields),
});
export type HarEntry = z.infer<typeof harEntry>;
