import type { InMemoryTaskStore } from '@a2a-js/sdk/server';
import { agentCardHandler, jsonRpcHandler, restHandler } from '@a2a-js/sdk/server/express';
import express from 'express';
import type { FrontOptions } from '../http/front';
import type { PortOption } from '../http/listen';
import { startRecorder, type TestServer } from '../http/recorder';
import { acceptSockets, type Droppable } from '../http/sockets';
import { caller, namedUser, userBuilder } from './access';
import { HTTP_BINDINGS, PATHS } from './bindings';
import { createCards, type CardOptions } from './card';
import { makeCuttable } from './cuttable';
import { grpcUser, startGrpcServer, type GrpcOptions, type WithGrpc } from './grpc';
import { Scripts } from './scripts';
import { serveSocket } from './socket/connection';
import { SteerableHandler } from './steerable-handler';

interface A2aAgentOptions extends PortOption, CardOptions {
  cors?: boolean;
  /** Serves gRPC too, on a port of its own. With `bindings: []`, it serves nothing else. */
  grpc?: GrpcOptions;
  /** To share with another agent, as replicas would. */
  store?: InMemoryTaskStore;
  /** Keeps each Authorization header's tasks apart. */
  isPerUser?: boolean;
  /** Gives a status to turn a call away with. */
  guard?: FrontOptions['guard'];
  /** Decides who is let in. Everyone else gets 401. */
  admits?: (req: express.Request) => boolean | Promise<boolean>;
}

export interface A2aAgent extends TestServer, Droppable, WithGrpc {}

/**
 * A2A 1.0 on the official SDK; scripts.ts lists what it can do. Its `url` is the origin, with JSON-RPC at /rpc,
 * HTTP+JSON at /rest, WebSocket at /ws and the card's signing key at /jwks.json. Only the bindings in the card
 * are served. The token "test-token" unlocks the extended card.
 */
export async function startA2aAgent(options: A2aAgentOptions = {}): Promise<A2aAgent> {
  const { compat = false, cors = true, port, socketToken } = options;
  const bindings = options.bindings ?? HTTP_BINDINGS;
  const app = express();
  const cutResponses = makeCuttable(app);
  const { onUpgrade, ...droppable } = acceptSockets(PATHS.WEBSOCKET, 'a2a.v1', (peer) =>
    // A client that reconnects to a restarted agent may come before the handler exists.
    isReady ? serveSocket(peer, requestHandler, socketToken) : peer.socket.close(1013, 'Starting'),
  );
  let isReady = false;
  const server = await startRecorder(({ req, res }) => app(req, res), {
    // The SDK parses bodies itself, so its own refusals stay visible.
    leavesBody: true,
    cors,
    port,
    onUpgrade: bindings.includes('WEBSOCKET') ? onUpgrade : undefined,
  });

  const grpc = options.grpc && (await startGrpcServer(options.grpc));
  const cards = await createCards(server.url, { ...options, grpcUrl: grpc?.advertised });
  const scripts = new Scripts();
  const requestHandler = new SteerableHandler(cards, scripts, options.store);
  const legacyCompat = { enabled: compat };
  // Given the handler, the card route prints the SDK's in-memory form. Only `compat` needs that.
  const agentCardProvider = compat ? requestHandler : async () => cards.signed;

  app.get('/jwks.json', (_req, res) => void res.json(cards.jwks));
  app.use(
    '/.well-known/agent-card.json',
    agentCardHandler({ agentCardProvider, legacyCompat, cache: { maxAge: 1 } }),
  );
  app.use(async (req, res, next) => {
    const refusal = (await options.admits?.(req)) === false ? 401 : options.guard?.(req);
    return refusal ? void res.sendStatus(refusal) : next();
  });
  const routing = {
    requestHandler,
    userBuilder: options.admits ? async () => caller(true) : options.isPerUser ? namedUser : userBuilder,
    legacyCompat,
  };
  if (bindings.includes('JSONRPC')) app.use(PATHS.JSONRPC, jsonRpcHandler(routing));
  if (bindings.includes('HTTP+JSON')) app.use(PATHS['HTTP+JSON'], restHandler(routing));
  if (grpc) {
    const { A2AService, grpcService } = await import('@a2a-js/sdk/server/grpc');
    grpc.serve(A2AService, grpcService({ requestHandler, userBuilder: grpcUser }));
  }
  isReady = true;

  return {
    ...server,
    grpc,
    dropSockets() {
      droppable.dropSockets();
      cutResponses();
    },
    async close() {
      grpc?.close();
      await server.close();
      scripts.stopAll();
    },
  };
}
