/** Loaded with the first client that speaks HTTP/2. */
import type { ClientHttp2Session } from 'node:http2';
import type { Socket } from 'node:net';
import { rpcAt } from '../../../core/grpc/services';
import { loadGrpc } from '../../../core/a2a/bindings/load-grpc';
import type { AccessRules } from '../../companion/guard';
import { Http2Pool } from '../../network/http2';
import { serveHttp2, type ServedCall } from '../../network/http2-server';
import type { Surroundings } from '../forward/http-exchange';
import { GrpcExchange } from './exchange';

/** Joins one connection of the client's to one of its own to the agent, which is dialled again if the agent closes it. */
export async function tapHttp2(client: Socket, tap: Surroundings & { access: AccessRules }): Promise<void> {
  await loadGrpc();
  const sessions = new Map<string, Promise<ClientHttp2Session>>();
  const left = new AbortController();

  function dial(url: URL): Promise<ClientHttp2Session> {
    const known = sessions.get(url.origin);
    if (known) return known;
    const open = (): Promise<Socket> => tap.http.dialer.open(url, left.signal, 'h2');
    const dialling = new Http2Pool().connect(url, open, left.signal);
    const forget = (): boolean => sessions.get(url.origin) === dialling && sessions.delete(url.origin);
    sessions.set(url.origin, dialling);
    dialling.then(
      (session) => session.on('goaway', forget).on('close', forget),
      () => forget() && tap.grpcPorts.doubt(),
    );
    return dialling;
  }

  async function pass(call: ServedCall): Promise<void> {
    const agent = await tap.grpcPorts.originFor(rpcAt(call.path)?.version, dial);
    if (call.isOpen) await new GrpcExchange(call, agent, tap, () => dial(agent)).pass();
  }

  client.on('close', () => {
    left.abort();
    for (const dialled of sessions.values()) dialled.then((session) => session.close()).catch(() => {});
  });
  serveHttp2(client, tap.access, (call) => void pass(call));
}
