/** Reads gRPC as frames of ProtoJSON, so that all that reads JSON reads it too. Reach it through `grpc.ts`. */
import { headerValue } from '../../capture/headers';
import { memoized } from '../../capture/memoized';
import type { Header, Side } from '../../capture/records';
import { decodeUtf8 } from '../../framing/bytes';
import type { Frame, Framer, FrameSink } from '../../framing/frame';
import { decodeBare, decodeMessage, encodeMessage, unknownFields } from '../../grpc/codec';
import { MessageCutter, PREFIX_BYTES, withoutPrefix, withPrefix } from '../../grpc/messages';
import { messageTypeAt, rpcAt } from '../../grpc/services';
import { STATUS_NAMES, statusCodeIn, statusText } from '../../grpc/status';
import { LIMITS } from '../limits';
import { byteSize, oneLine } from '../phrases';
import type { Exchange } from './exchange';

export { rpcAt, rpcNamed } from '../../grpc/services';
export { STATUS_NAMES } from '../../grpc/status';

/** Whose body it is, and so which type its messages have. */
export interface GrpcBody {
  url: string;
  from: Side;
  /** Of the request or the response that has the body. */
  headers: Header[];
}

export const bodyOf = (
  { request, response }: Pick<Exchange, 'request' | 'response'>,
  from: Side,
): GrpcBody => ({
  url: request.url,
  from,
  headers: (from === 'client' ? request : response!).headers,
});

const typesAt = memoized((url) => ({
  client: messageTypeAt(url, 'client'),
  server: messageTypeAt(url, 'server'),
}));

/** One message with its prefix, as a frame. Never throws: a frame that cannot be read has a `problem`. */
export function messageFrame({ url, from, headers }: GrpcBody, bytes: Uint8Array, start = 0): Frame {
  const end = start + bytes.length;
  const type = typesAt(url)[from];
  let message: Uint8Array | undefined;
  try {
    message = withoutPrefix(bytes, headerValue(headers, 'grpc-encoding'), LIMITS.frameBytes);
    return { type: 'body', start, end, text: type ? decodeMessage(type, message) : decodeBare(message) };
  } catch (error) {
    const why = (error as Error).message;
    const problem = message ? `Not a ${type?.typeName ?? 'message'} in protobuf: ${why}.` : why;
    return { type: 'body', start, end, text: decodeUtf8(message ?? bytes.subarray(PREFIX_BYTES)), problem };
  }
}

const MAX_UNKNOWN_FIELDS = 20;

/** What a frame's ProtoJSON does not say: how it was decoded, and what it leaves out. */
export function remarksOn({ url, from, headers }: GrpcBody, frame: Frame, bytes: Uint8Array): string[] {
  if (frame.type === 'status') return ['The call’s gRPC status. Headers has it as it came.'];
  if (frame.problem) return [];
  const type = messageTypeAt(url, from);
  const encoding = headerValue(headers, 'grpc-encoding');
  const message = withoutPrefix(bytes, encoding, LIMITS.frameBytes);
  const compression = bytes[0] ? `, ${byteSize(bytes.length - PREFIX_BYTES)} with ${encoding}` : '';
  const size = `${byteSize(message.length)} of protobuf${compression}`;
  if (!type) return [`${size}. The method is not A2A’s, so its fields go by their numbers.`];
  const remarks = [`${type.typeName}, ${size}.`];
  for (const { path, number, value } of unknownFields(type, message)) {
    if (remarks.length > MAX_UNKNOWN_FIELDS) return [...remarks, 'Raw has more unknown fields.'];
    remarks.push(`Unknown field ${number}${path && ` in ${path}`}: ${oneLine(value, 300)}`);
  }
  return remarks;
}

/** ProtoJSON as one message with its prefix. Throws if the address is no method, or the text is not its message. */
export function messageBytes({ url, from }: Omit<GrpcBody, 'headers'>, json: string): Uint8Array {
  const type = messageTypeAt(url, from);
  if (!type) throw new Error('the address is not one of A2A’s gRPC methods');
  return withPrefix(encodeMessage(type, json));
}

/** Notes whether the response that has begun is a stream, and returns the framer for its body. */
export function startResponse(exchange: Exchange, sink: FrameSink): Framer {
  const body = bodyOf(exchange, 'server');
  if (rpcAt(body.url)?.isStreaming && !statusMetadata(exchange)) exchange.isGrpcStream = true;
  return new MessageCutter((bytes, start) => sink.frame(messageFrame(body, bytes, start)));
}

/** The metadata that has the call's status, once that has come. */
export function statusMetadata({ response, close }: Exchange): Header[] | undefined {
  return [close?.trailers, response?.headers].find(
    (metadata) => metadata && statusCodeIn(metadata) !== undefined,
  );
}

/** Such as `NOT_FOUND`. */
export function statusName(exchange: Exchange): string | undefined {
  const code = statusCodeIn(statusMetadata(exchange) ?? []);
  return code === undefined ? undefined : (STATUS_NAMES[code] ?? String(code));
}

/** A status other than OK is the call's error. Its frame has no bytes. */
export function errorFrame(exchange: Exchange): Frame | undefined {
  const metadata = statusMetadata(exchange);
  if (!metadata || statusCodeIn(metadata) === 0) return undefined;
  return { type: 'status', start: 0, end: 0, text: statusText(metadata) };
}

/** Whether a call that has ended is one answer and a status, so that its end has nothing more to say. */
export const isPlainAnswer = (exchange: Exchange): boolean =>
  !exchange.isGrpcStream && exchange.lastRow > exchange.firstRow && statusMetadata(exchange) !== undefined;
