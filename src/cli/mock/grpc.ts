/** Loaded with the first client that speaks HTTP/2. */
import type { Socket } from 'node:net';
import { loadGrpc } from '../../core/a2a/bindings/load-grpc';
import { headerValue } from '../../core/capture/headers';
import { encodeLoosely } from '../../core/grpc/codec';
import { ENCODINGS, withPrefix } from '../../core/grpc/messages';
import { rpcAt } from '../../core/grpc/services';
import { statusTrailers } from '../../core/grpc/status';
import { Json } from '../../core/json/json';
import { serverAt, type MockServer } from '../../core/mock';
import { grpc } from '../../core/model/exchanges/grpc';
import { LIMITS } from '../../core/model/limits';
import { byteSize } from '../../core/model/phrases';
import type { AccessRules } from '../companion/guard';
import { plainReason } from '../errors';
import { GRPC_HEADERS, OK, serveHttp2, statusOf, type ServedCall } from '../network/http2-server';

const [INVALID_ARGUMENT, RESOURCE_EXHAUSTED, UNIMPLEMENTED, INTERNAL] = [3, 8, 12, 13];

export async function serveGrpc(socket: Socket, servers: MockServer[], access: AccessRules): Promise<void> {
  await loadGrpc();
  const { messageFrame } = grpc();

  async function answer(call: ServedCall): Promise<void> {
    const { stream, headers, path } = call;
    const url = `http://${call.host}${path}`;
    const rpc = rpcAt(path);
    const agents = servers.filter(({ protocol }) => protocol === 'a2a');
    const { endpoint } =
      serverAt(agents, url) ?? (agents.length === 1 ? agents[0]! : { endpoint: undefined });
    if (!rpc || !endpoint?.callGrpc)
      return call.end(statusOf(UNIMPLEMENTED, 'No agent with this method was recorded.'));
    const pieces: Buffer[] = [];
    let size = 0;
    for await (const piece of stream.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
      if ((size += piece.length) > LIMITS.frameBytes) {
        stream.resume();
        return call.end(statusOf(RESOURCE_EXHAUSTED, `The request is over ${byteSize(LIMITS.frameBytes)}.`));
      }
      pieces.push(piece);
    }
    if (!call.isOpen) return;
    const { text, problem } = messageFrame({ url, headers, from: 'client' }, Buffer.concat(pieces));
    if (problem) return call.end(statusOf(INVALID_ARGUMENT, problem));

    const request = { method: call.method, url, body: text!, version: headerValue(headers, 'a2a-version') };
    const live = endpoint.callGrpc(request, {
      send({ type, body }) {
        if (type === 'error') return call.end(statusTrailers(Json.parse(body)));
        try {
          const message = withPrefix(encodeLoosely(rpc.response, body));
          call.respond(200, [...GRPC_HEADERS, ['grpc-accept-encoding', ['identity', ...ENCODINGS].join()]]);
          call.write(message);
        } catch (error) {
          call.end(statusOf(INTERNAL, `gRPC cannot carry the recorded answer: ${plainReason(error)}.`));
        }
      },
      end: () => call.end(OK),
    });
    stream.on('close', () => live.end());
  }

  serveHttp2(socket, access, (call) => {
    answer(call).catch((error: unknown) => call.end(statusOf(INTERNAL, plainReason(error))));
  });
}
