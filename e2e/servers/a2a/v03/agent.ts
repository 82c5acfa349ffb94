import type { AgentCard, AgentInterface } from 'a2a-sdk-v03';
import { agentCardHandler, jsonRpcHandler, restHandler } from 'a2a-sdk-v03/server/express';
import express from 'express';
import type { PortOption } from '../../http/listen';
import { startRecorder, type TestServer } from '../../http/recorder';
import type { Droppable } from '../../http/sockets';
import { userBuilder } from '../access';
import { HTTP_BINDINGS, PATHS, type HttpBinding } from '../bindings';
import { cardBasics, skill, TRACE_EXTENSION } from '../card';
import { makeCuttable } from '../cuttable';
import { grpcUser, startGrpcServer, type GrpcOptions, type WithGrpc } from '../grpc';
import { Scripts } from '../scripts';
import { SteerableHandler } from './steerable-handler';

// Not "broken": to this SDK, a message in a task's stream is no error.
const SKILLS = ['slow', 'ask', 'auth', 'hello', 'echo', 'crash', 'stubborn', 'deaf'];

interface A2aV03AgentOptions extends PortOption {
  /** Which are served. The first is the card's preferred one. */
  bindings?: HttpBinding[];
  /** Serves gRPC too, on a port of its own, and prefers it. */
  grpc?: GrpcOptions;
}

/** A2A 0.3 on the official SDK of that time, laid out like the 1.0 agent. REST paths start with /rest/v1. */
export async function startA2aV03Agent(
  options: A2aV03AgentOptions = {},
): Promise<TestServer & Droppable & WithGrpc> {
  const { bindings = HTTP_BINDINGS, port } = options;
  const app = express();
  const dropSockets = makeCuttable(app);
  const server = await startRecorder(({ req, res }) => app(req, res), { cors: true, port, leavesBody: true });

  const grpc = options.grpc && (await startGrpcServer(options.grpc));
  const card = createCard([
    ...(grpc ? [{ url: grpc.advertised, transport: 'GRPC' }] : []),
    ...bindings.map((transport) => ({ url: server.url + PATHS[transport], transport })),
  ]);
  const extended = { ...card, skills: [...card.skills, skill('members-only')] };
  const scripts = new Scripts();
  const requestHandler = new SteerableHandler(card, extended, scripts);
  app.use('/.well-known/agent-card.json', agentCardHandler({ agentCardProvider: requestHandler }));
  const routers = { JSONRPC: jsonRpcHandler, 'HTTP+JSON': restHandler };
  for (const binding of bindings) app.use(PATHS[binding], routers[binding]({ requestHandler, userBuilder }));
  if (grpc) {
    const { A2AService, grpcService } = await import('a2a-sdk-v03/server/grpc');
    grpc.serve(A2AService, grpcService({ requestHandler, userBuilder: grpcUser }));
  }

  async function close(): Promise<void> {
    grpc?.close();
    await server.close();
    scripts.stopAll();
  }
  return { ...server, grpc, dropSockets, close };
}

function createCard(interfaces: AgentInterface[]): AgentCard {
  const { url, transport } = interfaces[0]!;
  return {
    ...cardBasics('0.3'),
    protocolVersion: '0.3.0',
    url,
    preferredTransport: transport,
    additionalInterfaces: interfaces,
    capabilities: { streaming: true, pushNotifications: true, extensions: [{ uri: TRACE_EXTENSION }] },
    supportsAuthenticatedExtendedCard: true,
    securitySchemes: { bearer: { type: 'http', scheme: 'Bearer' } },
    defaultInputModes: ['text/plain'],
    defaultOutputModes: ['text/plain'],
    skills: SKILLS.map(skill),
  };
}
