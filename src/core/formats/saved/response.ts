import { headerValue, mediaType } from '../../capture/headers';
import type { Observation, RequestRecord } from '../../capture/records';
import { concatBytes, decodeUtf8, NO_BYTES } from '../../framing/bytes';
import type { Peeked } from '../input/peek';
import { utf8Check } from '../input/text';
import type { TrafficRecording } from '../recording';
import { classifyBody, startsLikeStream } from './classify-body';
import { headsIn, type Head } from './http-head';

/** The file does not say where it came from. This name can never resolve. */
const ADDRESS = 'http://unknown.invalid/';
const UNSEEN_REQUEST: Omit<RequestRecord, 'exchange'> = {
  type: 'request',
  connection: '',
  cause: {},
  method: 'UNKNOWN',
  url: ADDRESS,
  headers: [],
  purpose: 'the request is not in the file',
};
const CHUNK_BYTES = 65_536;
const TAIL_BYTES = 3;

/** Reads one response as curl printed it, with or without its status line and headers. */
export function readSavedResponse(file: Peeked, remarks: string[]): TrafficRecording {
  const { heads, length } = headsIn(file.head);
  const start = file.head.subarray(length);
  const assumedType = startsLikeStream(decodeUtf8(start)) ? 'text/event-stream' : 'application/json';
  const head: Head = heads.at(-1) ?? {
    status: 200,
    statusText: '(assumed)',
    headers: [['Content-Type', assumedType]],
  };
  const isStream = mediaType(head.headers) === 'text/event-stream';
  const { protocol, isEnveloped, isOperation } = classifyBody(start, isStream);
  const time = Math.max(Date.parse(headerValue(head.headers, 'date') ?? '') || 0, 0);

  remarks.push(
    'The file holds only a response. Its request, its address and the times of its events are unknown.',
  );
  if (heads.length === 0)
    remarks.push(`It has no status line or headers, so 200 and ${assumedType} are assumed.`);

  async function* observations(): TrafficRecording['observations'] {
    const seen = (observation: Observation, bytes: Uint8Array = NO_BYTES) => [
      { address: ADDRESS, observation, bytes, time },
    ];
    const request = { ...UNSEEN_REQUEST, protocol };
    let exchange = 0;
    // An informational head belongs to the same request as the one after it.
    for (const earlier of heads.slice(0, -1).filter(({ status }) => status >= 200)) {
      yield seen({ ...request, exchange: ++exchange });
      yield seen({ type: 'response', exchange, ...earlier });
      yield seen({ type: 'close', exchange, by: 'server' });
    }
    // The model needs a call to start an operation. A REST request counts as one, without an invented body.
    const restMethod = isOperation ? 'unknown request' : undefined;
    yield seen({ ...request, exchange: ++exchange, restMethod });
    if (isOperation && isEnveloped) {
      // A REST response has no JSON-RPC envelopes, so this one goes on a second exchange that continues the first.
      yield seen({ type: 'close', exchange, by: 'server', isContinued: true });
      yield seen({ ...request, follows: exchange, exchange: ++exchange });
    }
    yield seen({ type: 'response', exchange, ...head });
    let headLeft = length;
    let tail: Uint8Array = NO_BYTES;
    const isStillUtf8 = utf8Check();
    let isUtf8 = true;
    for await (const chunk of file.bytes) {
      for (let offset = headLeft; offset < chunk.length; offset += CHUNK_BYTES) {
        yield seen({ type: 'chunk', exchange }, chunk.subarray(offset, offset + CHUNK_BYTES));
      }
      isUtf8 &&= isStillUtf8(chunk.subarray(headLeft));
      headLeft = Math.max(headLeft - chunk.length, 0);
      tail = concatBytes([tail, chunk.subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
    }
    // A server may have sent these very bytes, so they are kept.
    if (!isUtf8)
      remarks.push(
        'The body is not UTF-8, so some characters cannot be shown. If an editor or a shell changed its encoding, save it as UTF-8.',
      );
    // Editors and shells drop blank lines at the end of a file.
    if (isStream && /}\r?\n?$/.test(decodeUtf8(tail))) {
      remarks.push('Its last event lacks the blank line that ends it, and was read as if it had one.');
      yield seen({ type: 'accept', exchange });
    }
    yield seen({ type: 'close', exchange, by: 'server', reason: 'the file ends here' });
  }
  return { type: 'traffic', blindSpots: ['gaps', 'requests'], observations: observations(), remarks };
}
