import { decodeUtf8 } from '../../framing/bytes';
import { grpcFor } from '../../model/exchanges/grpc';
import type { HttpRequest } from '../ports';
import { UsageError } from '../usage-error';

/** A gRPC request's body is written as ProtoJSON text, and sent as protobuf. Bytes are sent as they are. */
export function asProtobuf<T extends HttpRequest>(request: T): T {
  const { url, body } = request;
  const grpc = grpcFor(request);
  if (!grpc || typeof body !== 'string') return request;
  try {
    return { ...request, body: grpc.messageBytes({ url, from: 'client' }, body) };
  } catch (error) {
    throw new UsageError(`gRPC cannot carry this request: ${(error as Error).message}.`);
  }
}

/** The same for a request that was edited as bytes. A gRPC message starts with 0 or 1, so it cannot be taken for JSON. */
export function withProtobufBody<T extends HttpRequest & { body?: Uint8Array }>(request: T): T {
  const text = grpcFor(request) && request.body && decodeUtf8(request.body);
  return text && /^\s*\{/.test(text) ? (asProtobuf<HttpRequest>({ ...request, body: text }) as T) : request;
}
