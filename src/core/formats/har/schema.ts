/** The parts of a HAR entry that are read. Tools differ in the rest, so what is odd counts as absent. */
import * as z from 'zod/mini';
import type { Header } from '../../capture/records';
import { address, blindSpots, channel, ending, headers, protocol, time } from '../capture-file/schemas';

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

/** The clock time, and the place among all that the capture saw. */
const stamp = z.tuple([time, size]);
export type Stamp = z.infer<typeof stamp>;

/** What Wirelens adds to its own HAR, in `_wirelens`. */
const ownFacts = z.object({
  address,
  blindSpots,
  exchange: size,
  carrier: number,
  follows: number,
  request: z.object({
    stamp,
    protocol: maybe(protocol),
    purpose: text,
    probe: text,
    channel: maybe(channel),
  }),
  response: maybe(
    z.object({ stamp, addedHeaders: maybe(headers), redirectedTo: text, isProvisional: maybe(z.boolean()) }),
  ),
  close: maybe(z.object({ stamp, ...ending })),
  chunks: z.array(z.tuple([time, size, size])),
});
export type OwnFacts = z.infer<typeof ownFacts>;

const message = z.object({
  type: text,
  time: number,
  opcode: number,
  data: text,
  _stamp: maybe(stamp),
  _isStderr: maybe(z.boolean()),
  _headers: maybe(headers),
});
export type HarMessage = z.infer<typeof message>;

const content = z.object({
  text,
  encoding: text,
  _encoding: text,
  mimeType: text,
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
  }),
  response: maybe(
    z.object({
      status: maybe(z.pipe(z.coerce.number(), z.int())),
      statusText: text,
      headers: headerList,
      content: maybe(content),
      /** Chrome's. */
      _error: text,
      /** Playwright's. */
      _failureText: text,
    }),
  ),
  _webSocketMessages: maybe(z.array(z.catch(message, {}))),
  _eventSourceMessages: maybe(
    z.array(z.catch(z.object({ time: number, eventName: text, eventId: text, data: text }), {})),
  ),
  _wirelens: maybe(ownFacts),
});
export type HarEntry = z.infer<typeof harEntry>;
