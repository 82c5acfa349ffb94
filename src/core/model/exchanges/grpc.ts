/** gRPC's code is large, so it is loaded on demand. A2A's `loadGrpc` does that, along with its binding. */
import { isGrpc } from '../../capture/headers';
import type { Header, Observation, RequestRecord } from '../../capture/records';
import type * as GrpcFrames from './grpc-frames';

let loaded: typeof GrpcFrames | undefined;

export const loadGrpcFrames = async (): Promise<typeof GrpcFrames> =>
  (loaded ??= await import('./grpc-frames'));

export const isGrpcRequest = (seen: Observation): seen is RequestRecord =>
  seen.type === 'request' && isGrpc(seen.headers);

/** For code that is reached only after `loadGrpc`. */
export const grpc = (): typeof GrpcFrames => loaded!;

/** The code that reads a request's or a response's body, if that is gRPC. */
export const grpcFor = ({ headers }: { headers: Header[] }): typeof GrpcFrames | undefined =>
  loaded && isGrpc(headers) ? loaded : undefined;
