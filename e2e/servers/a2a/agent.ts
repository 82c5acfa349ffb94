import type { User } from '@a2a-js/sdk/server';
import { agentCardHandler, jsonRpcHandler, restHandler } from '@a2a-js/sdk/server/express';
import express, { type Request } from 'express';
import { listen, type PortOption } from '../http/listen';
import type { TestServer } from '../http/recorder';
import { startRecordingProxy } from '../http/recording-proxy';
import { createCards } from './card';
import { ScriptedExecutor } from './scripts';
import { SteerableHandler } from './steerable-handler';

export interface A2aAgentOptions extends PortOption {
  /** Also serve 0.3 clients, through the SDK's compatibility layer. */
  compat?: boolean;
  streaming?: boolean;
  cors?: boolean;
}

/**
 * A2A 1.0 on the official SDK; scripts.ts lists what it can do. Its `url` is the origin, with JSON-RPC at /rpc,
 * HTTP+JSON at /rest and the card's signing key at /jwks.json. The token "test-token" unlocks the extended card.
 */
export async function startA2aAgent(options: A2aAgentOptions = {}): Promise<TestServer> {
  const { compat = false, streaming = true, cors = true, port } = options;
  const app = express();
  // Behind a proxy the SDK parses bodies itself, so its own refusals stay visible.
  const server = await startRecordingProxy(await listen(app), { cors, port });

  const cards = await createCards(server.url, compat ? ['1.0', '0.3'] : ['1.0'], streaming);
  const executor = new ScriptedExecutor();
  const requestHandler = new SteerableHandler(cards, executor);
  const legacyCompat = { enabled: compat };
  // Given the handler, the card route prints the SDK's in-memory form. Only `compat` needs that.
  const agentCardProvider = compat ? requestHandler : async () => cards.signed;

  app.get('/jwks.json', (_req, res) => void res.json(cards.jwks));
  app.use(
    '/.well-known/agent-card.json',
    agentCardHandler({ agentCardProvider, legacyCompat, cache: { maxAge: 1 } }),
  );
  app.use('/rpc', jsonRpcHandler({ requestHandler, userBuilder, legacyCompat }));
  app.use('/rest', restHandler({ requestHandler, userBuilder, legacyCompat }));

  return {
    ...server,
    async close() {
      await server.close();
      executor.stopAll();
    },
  };
}

/** One name for everyone, so that adding the token does not hide earlier tasks. */
async function userBuilder(req: Request): Promise<User> {
  return { isAuthenticated: req.get('authorization') === 'Bearer test-token', userName: '' };
}
