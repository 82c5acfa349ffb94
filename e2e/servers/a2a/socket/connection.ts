// The draft binding of a2aproject/experimental-cpb-websocket, which no SDK has, over the SDK's JSON-RPC layer.
import { Extensions } from '@a2a-js/sdk';
import { VersionNotSupportedError } from '@a2a-js/sdk/errors';
import { JsonRpcTransportHandler, ServerCallContext, type A2ARequestHandler } from '@a2a-js/sdk/server';
import * as z from 'zod';
import type { Peer } from '../../http/sockets';
import { caller } from '../access';
import { Gate, UNAUTHENTICATED } from './gate';

const VERSION = '1.0';

const Call = z.object({
  jsonrpc: z.literal('2.0'),
  id: z.union([z.string(), z.number()]).optional(),
  method: z.string(),
  params: z.record(z.string(), z.unknown()).default({}),
  serviceParams: z.record(z.string(), z.string()).default({}),
});
type Call = z.infer<typeof Call>;

export function serveSocket(peer: Peer, handler: A2ARequestHandler, token: string | undefined): void {
  const { socket, handshake } = peer;
  const query = new URLSearchParams(handshake.path.split('?')[1]);
  const connectionParams = { ...lowerKeys([...query]), ...handshake.headers };
  // A page could not read the status of a refused handshake.
  if (connectionParams['a2a-version'] !== VERSION) return socket.close(4002, `Only A2A-Version ${VERSION}`);

  const rpc = new JsonRpcTransportHandler(handler);
  const gate = new Gate(peer, token);
  const listening = new Map<unknown, Call>();
  const send = (members: object): void => socket.send(JSON.stringify({ jsonrpc: '2.0', ...members }));

  function endStream(id: unknown): void {
    if (listening.delete(id)) send({ method: 'ws/StreamEnd', params: { id } });
  }

  function contextFor({ serviceParams }: Call): ServerCallContext {
    const params = { ...connectionParams, ...lowerKeys(Object.entries(serviceParams)) };
    if (params['a2a-version'] !== VERSION)
      throw new VersionNotSupportedError(`This socket speaks ${VERSION}.`);
    return new ServerCallContext({
      user: caller(gate.isAuthenticated),
      requestedVersion: VERSION,
      requestedExtensions: Extensions.parseServiceParameter(params['a2a-extensions']),
    });
  }

  async function answer(call: Call): Promise<void> {
    const { id, method } = call;
    const isStream = method === 'SendStreamingMessage' || method === 'SubscribeToTask';
    // At once, since its ws/CancelStream may be in the same packet.
    if (isStream) listening.set(id, call);
    const isHeard = (): boolean => !isStream || listening.get(id) === call;
    function finish(outcome: object): void {
      if (!isHeard()) return;
      if (isStream) listening.delete(id);
      send({ id, ...outcome });
    }
    try {
      const reply = await rpc.handle(call, contextFor(call));
      // A delete gives null over HTTP, and {} in this binding.
      if (!(Symbol.asyncIterator in reply)) return finish(reply.result === null ? { result: {} } : reply);
      // Read to the end even when nobody listens: the SDK stores a task's events as they are read.
      for await (const event of reply) if (isHeard()) send(event);
      if (isHeard()) endStream(id);
    } catch (error) {
      finish({ error: JsonRpcTransportHandler.mapToJSONRPCError(error) });
    }
  }

  peer.onText(({ body }) => {
    if (body === undefined) return send({ id: null, error: { code: -32700, message: 'Not JSON' } });
    const call = Call.safeParse(body).data;
    if (!call) return send({ id: body?.id ?? null, error: { code: -32600, message: 'Not a request' } });
    const { id, method, params } = call;
    if (id === undefined) {
      if (method === 'ws/CancelStream') endStream(params.id);
    } else if (method === 'ws/Authenticate') {
      gate.authenticate(params.credentials as Call['params'] | undefined, (outcome) =>
        send({ id, ...outcome }),
      );
    } else if (gate.isOpen) void answer(call);
    else send({ id, error: UNAUTHENTICATED });
  });
}

function lowerKeys(entries: [string, string][]): Record<string, string> {
  return Object.fromEntries(entries.map(([name, value]) => [name.toLowerCase(), value]));
}
