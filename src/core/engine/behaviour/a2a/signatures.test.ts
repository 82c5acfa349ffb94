import { generateKeyPairSync } from 'node:crypto';
import { generateAgentCardSignature } from '@a2a-js/sdk';
import canonicalize from 'canonicalize';
import { FlattenedSign } from 'jose';
import { describe, expect, it } from 'vitest';
import { startA2aAgent } from '../../../../../e2e/servers/a2a/agent';
import { startMock } from '../../../../../e2e/servers/http/mock';
import { connectTo, connectToMock } from '../../../../../e2e/support/in-process/a2a';
import { serve } from '../../../../../e2e/support/in-process/engine';
import { sendJson } from '../../../../../e2e/support/wire';

const VERIFY = 'Verify the card’s signature';
const { privateKey, publicKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
const KEYS = { keys: [{ ...publicKey.export({ format: 'jwk' }), kid: 'k1' }] };
const CARD = {
  name: 'signed',
  description: '',
  version: '1',
  defaultInputModes: ['text/plain'],
  defaultOutputModes: ['text/plain'],
  supportedInterfaces: [{ url: '/rpc', protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
  capabilities: { streaming: false, extensions: [{ uri: 'urn:x' }] },
  skills: [],
};
const WITH_DEFAULTS = {
  ...CARD,
  capabilities: { streaming: false, extensions: [{ uri: 'urn:x', required: false, description: '' }] },
  securityRequirements: [],
};

const bySdk = async (header) => (await generateAgentCardSignature(privateKey, header)(CARD)).signatures;
async function asSpecified(header) {
  const signed = await new FlattenedSign(new TextEncoder().encode(canonicalize(CARD)))
    .setProtectedHeader(header)
    .sign(privateKey);
  return [{ protected: signed.protected, signature: signed.signature }];
}

const hintOf = ({ engine, connection }) =>
  engine.settings(connection).find(({ label }) => label === VERIFY)?.hint;
async function verdictOf(app) {
  await app.engine.set(app.connection, VERIFY, '');
  expect(await app.notes()).toContain(hintOf(app));
  return hintOf(app);
}

async function signedAgent({ sign = bySdk, header = {}, served = CARD, keys = KEYS } = {}) {
  const keyServer = await serve(startMock((_, res) => sendJson(res, keys)));
  const signatures = await sign({
    alg: 'ES256',
    typ: 'JOSE',
    kid: 'k1',
    jku: `${keyServer.url}/keys`,
    ...header,
  });
  const app = await connectToMock(
    {},
    { ...served, signatures },
    { headers: [['Authorization', 'Bearer secret']] },
  );
  return { ...app, keyServer };
}

describe('a card’s signature', () => {
  it('is valid for the agent on the official SDK', async () => {
    const app = await connectTo(startA2aAgent({ tenant: 'acme', socketToken: 't' }));
    expect(app.engine.catalog(app.connection).about.facts).toContain('signed');
    expect(await verdictOf(app)).toContain(`Valid, by key k1 from ${app.server.url}.`);
  });

  it('has its keys fetched only on request, from an address that the user saw, with no credentials', async () => {
    const app = await signedAgent();
    expect(hintOf(app)).toContain(`${app.keyServer.url}/keys`);
    expect(app.keyServer.received).toEqual([]);
    expect(await verdictOf(app)).toContain('proves only as much as you trust it');
    expect(app.keyServer.received.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  });

  it.each([
    ['by the SDK, with default values served', { served: WITH_DEFAULTS }, /^Valid/],
    ['as specified, with default values served', { sign: asSpecified, served: WITH_DEFAULTS }, /^Valid/],
    ['before its name was changed', { served: { ...CARD, name: 'other' } }, /^Invalid/],
    ['before a member was added', { served: { ...CARD, url: '/elsewhere' } }, /^Invalid/],
    [
      'before a capability was taken out',
      { served: { ...CARD, capabilities: { extensions: [{ uri: 'urn:x' }] } } },
      /^Invalid/,
    ],
    ['with no address for the key', { header: { jku: undefined } }, /^Not checked: .* k1, but no address/],
    [
      'with a key address that is no web address',
      { header: { jku: 'file:///keys' } },
      /^Not checked: .* no address/,
    ],
    ['with a key that is not there', { header: { kid: 'k2' } }, /^Not checked: .* no key k2/],
    ['with an address that has no keys', { keys: { hello: 1 } }, /^Not checked: no keys came/],
    ['with a broken header', { sign: () => [{ protected: '!', signature: 'x' }] }, /^Invalid/],
  ])('made %s gets its verdict', async (_, options, verdict) => {
    expect(await verdictOf(await signedAgent(options))).toMatch(verdict);
  });

  it('is not on offer for a card that has none', async () => {
    expect(hintOf(await connectToMock({}))).toBeUndefined();
  });
});
