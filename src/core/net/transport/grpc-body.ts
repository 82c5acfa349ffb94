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
