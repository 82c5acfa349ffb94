/** The masking of gRPC is loaded with a capture's first gRPC request. */
import type * as GrpcBodies from './grpc-bodies';

let loaded: typeof GrpcBodies | undefined;

export const loadGrpcMasking = async (): Promise<typeof GrpcBodies> =>
  (loaded ??= await import('./grpc-bodies'));

export const grpcMasking = (): typeof GrpcBodies | undefined => loaded;
