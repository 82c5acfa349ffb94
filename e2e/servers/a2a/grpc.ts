import type { Metadata, ServiceDefinition, UntypedServiceImplementation } from '@grpc/grpc-js';
import { caller, MEMBER_TOKEN } from './access';

export interface GrpcOptions {
  /** With `ca`, a client must show a certificate from that authority. */
  tls?: { cert: string; key: string; ca?: string };
  /** What the card has before `host:port`, such as `http://`. Nothing by default. */
  scheme?: string;
}

export interface GrpcServer {
  /** The origin, with `http` or `https`. */
  url: string;
  /** The address as the card gives it. */
  advertised: string;
  /** Each call that it has had. */
  calls: { path: string; metadata: Metadata; request?: object }[];
  serve(service: ServiceDefinition, implementation: UntypedServiceImplementation): void;
  close(): void;
}

export interface WithGrpc {
  grpc?: GrpcServer | undefined;
}

export const grpcUser = async ({ metadata }: { metadata: Metadata }) =>
  caller(metadata.get('authorization')[0] === `Bearer ${MEMBER_TOKEN}`);

/** gRPC's own server for Node, on loopback. It is loaded here, since most tests have no use for it. */
export async function startGrpcServer({ tls, scheme = '' }: GrpcOptions): Promise<GrpcServer> {
  const { Server, ServerCredentials, ServerInterceptingCall } = await import('@grpc/grpc-js');
  const calls: GrpcServer['calls'] = [];
  const server = new Server({
    interceptors: [
      ({ path }, call) => {
        let seen: GrpcServer['calls'][number];
        return new ServerInterceptingCall(call, {
          start: (next) =>
            next({
              onReceiveMetadata(metadata, pass) {
                calls.push((seen = { path, metadata }));
                pass(metadata);
              },
              onReceiveMessage: (request, pass) => pass((seen.request = request)),
            }),
        });
      },
    ],
  });
  const credentials = tls
    ? ServerCredentials.createSsl(
        tls.ca ? Buffer.from(tls.ca) : null,
        [{ cert_chain: Buffer.from(tls.cert), private_key: Buffer.from(tls.key) }],
        tls.ca !== undefined,
      )
    : ServerCredentials.createInsecure();
  const port = await new Promise<number>((resolve, reject) =>
    server.bindAsync('127.0.0.1:0', credentials, (error, bound) => (error ? reject(error) : resolve(bound))),
  );
  return {
    url: `${tls ? 'https' : 'http'}://127.0.0.1:${port}`,
    advertised: `${scheme}127.0.0.1:${port}`,
    calls,
    serve: (service, implementation) => server.addService(service, implementation),
    close: () => server.forceShutdown(),
  };
}
