import { loadGrpcFrames } from '../../model/exchanges/grpc';
import type * as GrpcCalls from './grpc-calls';

let loaded: typeof GrpcCalls | undefined;

/** Loads the binding and the codec. Await it before preparing, recording or replaying a request that `isGrpc`. */
export async function loadGrpc(): Promise<void> {
  if (!loaded) [loaded] = await Promise.all([import('./grpc-calls'), loadGrpcFrames()]);
}

/** For code that is reached only after `loadGrpc`. */
export const grpcCalls = (): typeof GrpcCalls => loaded!;
