import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerHttp2Stream } from 'node:http2';
import type { AddressInfo } from 'node:net';
import { agentMock } from '../../support/wire';
import { startMock } from '../http/mock';

type Handler = (stream: ServerHttp2Stream, headers: IncomingHttpHeaders) => void;

/** Answers with these bytes, and then with the trailers unless they are null. */
export const answers =
  (bodies: Uint8Array[], trailers: object | null = { 'grpc-status': 0 }, headers = {}): Handler =>
  (stream) => {
    stream.respond(
      { ':status': 200, 'content-type': 'application/grpc', ...headers },
      { waitForTrailers: !!trailers },
    );
    stream.on('wantTrailers', () => stream.sendTrailers({ ...trailers }));
    for (const body of bodies) stream.write(body);
    stream.end();
  };

/** An agent of 1.0 whose gRPC port does what no library would. */
export async function startGrpcMock(handler: Handler, card = {}) {
  const sessions: { destroy(): void }[] = [];
  const server = createServer().listen(0, '127.0.0.1');
  server.on('session', (session) => sessions.push(session));
  server.on('stream', (stream: ServerHttp2Stream, headers) =>
    handler(stream.on('error', () => {}).resume(), headers),
  );
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const supportedInterfaces = [{ url, protocolBinding: 'GRPC', protocolVersion: '1.0' }];
  const cardServer = await startMock(agentMock({}, { supportedInterfaces, ...card }));
  return {
    ...cardServer,
    grpc: { url },
    close() {
      for (const session of sessions) session.destroy();
      server.close();
      return cardServer.close();
    },
  };
}
