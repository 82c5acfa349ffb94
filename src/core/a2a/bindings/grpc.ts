/** The gRPC binding, as far as it takes to read a card. The rest is loaded only for traffic that uses it. */
import { GRPC_TYPE, isGrpc } from '../../capture/headers';
import { httpUrl } from '../../net/address';
import type { Binding } from './binding';
import { grpcCalls, loadGrpc } from './load-grpc';

/** gRPC's own way to name a server: `host:port`, which may follow `dns:` or `dns:///`. */
const TARGET = /^(?:dns:(?:\/\/\/)?)?((?:[\w.-]+|\[[\da-f:.]+\])(?::\d+)?)\/?$/i;

/** A target does not say whether it has TLS. The card's own scheme comes first, unless the port is that of TLS. */
function resolveUrls(address: string, cardUrl: string): URL[] {
  const target = TARGET.exec(address)?.[1];
  if (!target) return [httpUrl(address.replace(/^grpc(?=s?:\/\/)/i, 'http'), cardUrl) ?? []].flat();
  const host = /:\d+$/.test(target) ? target : `${target}:443`;
  const prefersTls = cardUrl.startsWith('https:') || host.endsWith(':443');
  return (prefersTls ? ['https', 'http'] : ['http', 'https']).flatMap(
    (scheme) => httpUrl(`${scheme}://${host}`) ?? [],
  );
}

/** The address at a host without TLS. It keeps its form, since a client that takes `host:port` may take nothing else. */
export const grpcAddressAt = (host: string, address: string): string =>
  address.replace(
    /^(?:(dns:\/*)|(http|grpc)s?:\/\/)?[^/]*/i,
    (_, resolver?: string, scheme?: string) => (scheme ? `${scheme}://` : (resolver ?? '')) + host,
  );

export const GRPC: Binding = {
  transport: 'grpc',
  cardNames: ['grpc'],
  legacyEncoding: '0.3 proto',
  hasEnvelopes: false,
  protobuf: { load: loadGrpc, methodAt: (url) => grpcCalls().methodAt(url) },
  get errors() {
    return grpcCalls().errors;
  },
  mediaTypes: () => ({ body: [GRPC_TYPE, `${GRPC_TYPE}+proto`], isRequired: true }),
  resolveUrls,
  prepare: (call) => grpcCalls().prepare(call),
  createClient: (live) => ({ send: (request) => live.send(request) }),
  recognise: (request) => (request.isGrpc ? grpcCalls().recognise(request) : undefined),
  carries: ({ headers, restMethod }) => restMethod !== undefined && isGrpc(headers),
};
