import type { Side } from '../../capture/records';
import { decodeFrame, jsonOf, type Decoded } from '../../framing/decode';
import type { Frame } from '../../framing/frame';
import { reframe, type Framing } from '../../framing/framers';
import { Json } from '../../json/json';
import { isHttpError, isProvisional, redirectTarget, type Exchange } from './exchange';
import { grpc } from './grpc';

/** How a row's frame is read. A gRPC message needs its method's type, and a status is not in the body at all. */
export type RowFraming = Framing | 'grpc' | 'grpc-status';

/** Reads one stored frame again. */
export function frameOf(exchange: Exchange, from: Side, framing: RowFraming, bytes: Uint8Array): Frame {
  if (framing === 'grpc-status') return grpc().errorFrame(exchange)!;
  return framing === 'grpc'
    ? grpc().messageFrame(grpc().bodyOf(exchange, from), bytes)
    : reframe(framing, bytes);
}

/** What a frame holds. The body of a refusal that is to be retried, such as a 401, answers no call. */
export function contentsOf(frame: Frame, exchange: Exchange, from: Side): Decoded[] {
  const contents = decodeFrame(frame);
  const { restMethod, channel } = exchange.request;
  const isRequest = from === 'client';
  if (!isRequest && isProvisional(exchange)) return contents.map(asDocument);
  if (restMethod === undefined || (isRequest ? channel : redirectTarget(exchange))) return contents;
  const call = { method: restMethod, isRequest, isRefused: !isRequest && isHttpError(exchange) };
  return contents.map((decoded) => asRestMessage(frame, decoded, call));
}

const asDocument = (decoded: Decoded): Decoded =>
  decoded.type === 'message' ? { type: 'document', json: decoded.envelope.json } : decoded;

const ABSENT_ID = Json.parse('{}').get('id');

/** Reads a REST binding's bodies as the messages that they stand for, so that one reader serves every binding. */
export function asRestMessage(
  frame: Frame,
  decoded: Decoded,
  { method, isRequest, isRefused }: { method: string; isRequest: boolean; isRefused: boolean },
): Decoded {
  // A REST error has a member named "error", and a task one named "id", which can pass for JSON-RPC.
  const document = jsonOf(decoded);
  if (!document && (decoded.type !== 'empty' || isRefused)) return decoded;
  const json = document ?? Json.of(undefined, '');
  const id = ABSENT_ID;
  if (isRequest) return { type: 'message', envelope: { type: 'request', json, id, method, params: json } };
  if (!isRefused && frame.sse?.event !== 'error' && frame.type !== 'status') {
    return { type: 'message', envelope: { type: 'result', json, id, result: json } };
  }
  const error = json.get('error').keys.length > 0 ? json.get('error') : json;
  return { type: 'message', envelope: { type: 'error', json, id, error } };
}
