/** The official SDKs' gRPC clients, and bare HTTP/2 for what they never send or show. */
import { once } from 'node:events';
import { connect, createServer } from 'node:http2';
import { ClientFactory } from '@a2a-js/sdk/client';
import { GrpcTransportFactory } from '@a2a-js/sdk/client/grpc';
import { ClientFactory as OlderClientFactory } from 'a2a-sdk-v03/client';
import { GrpcTransportFactory as OlderGrpcTransportFactory } from 'a2a-sdk-v03/client/grpc';
import { onTestFinished } from 'vitest';
import { bind } from '../../../src/cli/companion/listen';

/** A client that speaks nothing but gRPC, to the address in the card at `url`. */
export async function grpcClient(version, url) {
  const [Factory, Transports] =
    version === '1.0'
      ? [ClientFactory, GrpcTransportFactory]
      : [OlderClientFactory, OlderGrpcTransportFactory];
  const client = await new Factory({ transports: [new Transports()] }).createFromUrl(String(url));
  onTestFinished(() => client.transport.grpcClient.close());
  return client;
}

export const GRPC = { 'content-type': 'application/grpc', te: 'trailers' };

/** A server that speaks only HTTP/2. `answer` gets each gRPC call's stream and headers. */
export async function startHttp2(answer) {
  const sessions = new Set();
  const server = createServer().on('session', (session) => sessions.add(session));
  server.on('stream', (stream, headers) => {
    stream.on('error', () => {});
    if (headers.te) answer(stream, headers);
    else stream.respond({ ':status': 415 }, { endStream: true });
  });
  const drop = () => sessions.forEach((session) => session.destroy());
  return { url: await bind(server, 0), drop, close: () => (server.close(), drop()) };
}

/** Returns a function that starts a request on one connection. Its `ended` resolves to all that came of it. */
export function http2Client(url) {
  const session = connect(new URL(url).origin).on('error', () => {});
  onTestFinished(() => session.destroy());
  function request(path, body, headers = GRPC) {
    const stream = session.request({ ':method': 'POST', ':path': path, ...headers });
    const got = { head: undefined, body: '', trailers: undefined };
    stream.on('response', (head) => (got.head = Object.fromEntries(Object.entries(head))));
    stream.on('trailers', (trailers) => (got.trailers = Object.fromEntries(Object.entries(trailers))));
    stream.on('data', (bytes) => (got.body += bytes.toString('latin1'))).on('error', () => {});
    if (body) stream.end(body);
    const ended = new Promise((resolve) =>
      stream.on('close', () => resolve({ ...got, reset: stream.rstCode })),
    );
    return { stream, got, ended, data: () => once(stream, 'data') };
  }
  return Object.assign(request, { session });
}
