import { generateKeyPairSync, type JsonWebKey } from 'node:crypto';
import { AgentCard, generateAgentCardSignature, type AgentSkill } from '@a2a-js/sdk';
import { HTTP_BINDINGS, interfaceOf, type Binding } from './bindings';

export const TRACE_EXTENSION = 'urn:fixture:ext:trace:v1';

const SKILLS = ['slow', 'ask', 'auth', 'hello', 'crash', 'broken', 'stubborn', 'deaf'];

const { privateKey, publicKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });

export interface Cards {
  /** In wire form, although the SDK's signer types it as its in-memory form. */
  signed: AgentCard;
  extended: AgentCard;
  jwks: { keys: JsonWebKey[] };
}

export interface CardOptions {
  /** Also serve 0.3 clients, through the SDK's compatibility layer. */
  compat?: boolean;
  streaming?: boolean;
  /** The card's interfaces, best first. JSONRPC and HTTP+JSON by default. */
  bindings?: Binding[];
  /** The address of a gRPC interface, which comes before the others. */
  grpcUrl?: string | undefined;
  /** Named on each interface. The SDK demands none, but keeps each tenant's tasks apart. */
  tenant?: string;
  /** The card then requires the scheme "bearer". Only the WebSocket binding enforces it. */
  socketToken?: string;
  /** In wire form, in place of the scheme "bearer". */
  securitySchemes?: object;
}

export async function createCards(origin: string, options: CardOptions): Promise<Cards> {
  const { compat, streaming = true, tenant, socketToken, grpcUrl } = options;
  const bindings = options.bindings ?? HTTP_BINDINGS;
  const legacyBindings = compat ? bindings.filter((binding) => binding !== 'WEBSOCKET') : [];
  const grpc = grpcUrl ? [{ url: grpcUrl, protocolBinding: 'GRPC' }] : [];
  const card = {
    ...cardBasics('1.0'),
    supportedInterfaces: [
      ...[...grpc, ...bindings.map((binding) => interfaceOf(origin, binding))].map((offered) => ({
        ...offered,
        protocolVersion: '1.0',
        ...(tenant && { tenant }),
      })),
      ...legacyBindings.map((binding) => ({ ...interfaceOf(origin, binding), protocolVersion: '0.3' })),
    ],
    capabilities: {
      streaming,
      pushNotifications: true,
      extendedAgentCard: true,
      extensions: [{ uri: TRACE_EXTENSION }],
    },
    securitySchemes: options.securitySchemes ?? { bearer: { httpAuthSecurityScheme: { scheme: 'Bearer' } } },
    // With a scope, since the SDK would leave an empty requirement out of what it signs.
    ...(socketToken !== undefined && {
      securityRequirements: [{ schemes: { bearer: { list: ['tasks'] } } }],
    }),
    defaultInputModes: ['text/plain'],
    defaultOutputModes: ['text/plain'],
    skills: SKILLS.map(skill),
  };
  const header = { alg: 'ES256', typ: 'JOSE', kid: 'k1', jku: `${origin}/jwks.json` };
  return {
    // The in-memory form would lose its security schemes on the way to the canonical text.
    signed: await generateAgentCardSignature(privateKey, header)(card as unknown as AgentCard),
    extended: AgentCard.fromJSON({ ...card, skills: [...card.skills, skill('members-only')] }),
    jwks: { keys: [{ ...publicKey.export({ format: 'jwk' }), kid: header.kid }] },
  };
}

export function cardBasics(protocol: string): Pick<AgentCard, 'name' | 'description' | 'version'> {
  return {
    name: `Fixture agent (A2A ${protocol})`,
    description: 'Scripted agent for protocol tests.',
    version: '1.0.0',
  };
}

export function skill(id: string): Pick<AgentSkill, 'id' | 'name' | 'description' | 'tags' | 'examples'> {
  return { id, name: id, description: `Send the text "${id}".`, tags: ['test'], examples: [id] };
}
