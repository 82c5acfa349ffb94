import { generateKeyPairSync, type JsonWebKey } from 'node:crypto';
import { AgentCard, generateAgentCardSignature } from '@a2a-js/sdk';

export const TRACE_EXTENSION = 'urn:fixture:ext:trace:v1';

const SKILLS = ['slow', 'ask', 'auth', 'hello', 'crash', 'broken', 'stubborn', 'deaf'];

export interface Cards {
  /** In wire form, although the SDK's signer types it as its in-memory form. */
  signed: AgentCard;
  extended: AgentCard;
  jwks: { keys: JsonWebKey[] };
}

export async function createCards(origin: string, versions: string[], streaming: boolean): Promise<Cards> {
  const card = {
    name: 'Fixture agent (A2A 1.0)',
    description: 'Scripted agent for protocol tests.',
    version: '1.0.0',
    supportedInterfaces: versions.flatMap((protocolVersion) => [
      { url: `${origin}/rpc`, protocolBinding: 'JSONRPC', protocolVersion },
      { url: `${origin}/rest`, protocolBinding: 'HTTP+JSON', protocolVersion },
    ]),
    capabilities: {
      streaming,
      pushNotifications: true,
      extendedAgentCard: true,
      extensions: [{ uri: TRACE_EXTENSION }],
    },
    securitySchemes: { bearer: { httpAuthSecurityScheme: { scheme: 'Bearer' } } },
    defaultInputModes: ['text/plain'],
    defaultOutputModes: ['text/plain'],
    skills: SKILLS.map(skill),
  };
  const { privateKey, publicKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const header = { alg: 'ES256', typ: 'JOSE', kid: 'k1', jku: `${origin}/jwks.json` };
  return {
    // The in-memory form would lose its security schemes on the way to the canonical text.
    signed: await generateAgentCardSignature(privateKey, header)(card as unknown as AgentCard),
    extended: AgentCard.fromJSON({ ...card, skills: [...card.skills, skill('members-only')] }),
    jwks: { keys: [{ ...publicKey.export({ format: 'jwk' }), kid: header.kid }] },
  };
}

function skill(id: string): object {
  return { id, name: id, description: `Send the text "${id}".`, tags: ['test'], examples: [id] };
}
