import { expect, it } from 'vitest';
import {
  SERVICE,
  startA2aAgent,
  startA2aV03Agent,
  startAuthorizationServer,
  startMock,
} from '../../../../../e2e/servers';
import { answers, startGrpcMock } from '../../../../../e2e/servers/a2a/grpc-mock';
import { startBentProvider } from '../../../../../e2e/servers/auth/bent-provider';
import { connectTo, snapshot } from '../../../../../e2e/support/in-process/a2a';
import { connected, serve } from '../../../../../e2e/support/in-process/engine';
import { REDIRECT_URI, signIn } from '../../../../../e2e/support/in-process/sign-in';
import { agentMock, requestsFor } from '../../../../../e2e/support/wire';
import { schemesOf } from '../../../a2a/card/security-schemes';
import { Json } from '../../../json/json';
import { messageBytes } from '../../../model/exchanges/grpc-frames';

const AUDIENCE = 'urn:fixture:agent';

async function agentWith(starting) {
  const app = await connected(starting);
  const skills = async () => (await app.engine.wholeCatalog(app.connection)).skills.map(({ name }) => name);
  return { ...app, id: app.view().signIn.id, skills, hello: () => app.message(app.connection, 'hello') };
}

const apiKey = (location) => ({ apiKeySecurityScheme: { location, name: 'key' } });
const SECRET = { user: 'zoë', secret: 'planted/secret+1' };

it.each([
  ['a key in a header', apiKey('header'), (req) => req.get('key') === SECRET.secret],
  ['a key in the query', apiKey('query'), (req) => req.query.key === SECRET.secret],
  ['a key in a cookie', apiKey('cookie'), (req) => req.get('cookie') === `key=${SECRET.secret}`],
  [
    'a token',
    { httpAuthSecurityScheme: { scheme: 'bearer' } },
    (req) => req.get('authorization') === `Bearer ${SECRET.secret}`,
  ],
  [
    'a password',
    { httpAuthSecurityScheme: { scheme: 'Basic' } },
    (req) => req.get('authorization') === `Basic ${Buffer.from(`zoë:${SECRET.secret}`).toString('base64')}`,
  ],
])('signs in with %s, and fetches the extended card', async (_, scheme, admits) => {
  const { engine, id, hello, until, skills, view, capture } = await agentWith(
    startA2aAgent({ securitySchemes: { way: scheme }, admits }),
  );
  await until(await hello(), { state: 'failed' });
  await expect.poll(() => view().signIn.refusedRow).toBeDefined();
  expect(await skills()).not.toContain('members-only');
  await engine.giveKey(id, 'way', SECRET);
  expect(await skills()).toContain('members-only');
  await until(await hello(), { state: 'completed' });
  for await (const [record] of capture.replay())
    expect(JSON.stringify(record)).not.toMatch(/planted|Basic em/);
});

it.each([
  ['0.3', () => startA2aV03Agent()],
  ['a WebSocket', () => startA2aAgent({ bindings: ['WEBSOCKET'], socketToken: 'test-token' })],
])('fetches the extended card over %s', async (_, start) => {
  const { engine, id, skills, rows } = await agentWith(start());
  await engine.giveKey(id, 'bearer', { secret: 'Bearer test-token' });
  expect(await skills()).toContain('members-only');
  expect(JSON.stringify(await rows())).not.toContain('test-token');
});

it('fetches the extended card for a token that was pasted', async () => {
  const { engine, connection } = await connected(startA2aAgent(), {
    headers: [['Authorization', 'Bearer test-token']],
  });
  expect(engine.catalog(connection).skills.at(-1).name).toBe('members-only');
});

const flows = (issuer) => ({
  authorizationCode: {
    authorizationUrl: `${issuer}/auth`,
    tokenUrl: `${issuer}/token`,
    scopes: { read: '' },
  },
  clientCredentials: { tokenUrl: `${issuer}/token`, scopes: { read: '' } },
});

it.each([
  [
    'the code flow',
    (issuer) => ({ oauth2SecurityScheme: { flows: flows(issuer) } }),
    { clientId: 'preregistered' },
  ],
  [
    'client credentials',
    (issuer) => ({ oauth2SecurityScheme: { flows: flows(issuer) } }),
    { grantType: 'client_credentials', ...SERVICE },
  ],
  [
    'OpenID Connect',
    (issuer) => ({
      openIdConnectSecurityScheme: { openIdConnectUrl: `${issuer}/.well-known/openid-configuration` },
    }),
    { scope: 'openid read' },
  ],
])('signs in by %s, as the card declares', async (_, scheme, wish) => {
  const issuer = await serve(startAuthorizationServer({ redirectUri: REDIRECT_URI, audience: AUDIENCE }));
  const admits = async (req) => Boolean(await issuer.claimsOf(req.get('authorization')?.slice(7), AUDIENCE));
  const { engine, id, hello, until, skills } = await agentWith(
    startA2aAgent({ securitySchemes: { way: scheme(issuer.url) }, admits }),
  );
  const asked = [];
  const consent = (origins) => (asked.push(...origins, issuer.paths.length), engine.consent(id));
  expect(await signIn(engine, id, { scheme: 'way', ...wish }, { consent })).toBe(true);
  expect(asked).toEqual([issuer.url, 0]);
  expect(await skills()).toContain('members-only');
  await until(await hello(), { state: 'completed' });
});

it.each([
  [undefined, expect.objectContaining({ isRisky: true })],
  ['tokenUrl', undefined],
  ['refreshUrl', undefined],
])(
  'offers another issuer only if secrets go to its origin, with the card’s %s elsewhere',
  async (moved, offer) => {
    const { origin } = await serve(startBentProvider({ metadata: (own) => ({ issuer: `${own}/tenant` }) }));
    const other = await serve(startMock((_, res) => res.end()));
    const clientCredentials = {
      tokenUrl: `${origin}/token`,
      scopes: {},
      ...(moved && { [moved]: other.url }),
    };
    const oauth2MetadataUrl = `${origin}/.well-known/oauth-authorization-server`;
    const way = { oauth2SecurityScheme: { flows: { clientCredentials }, oauth2MetadataUrl } };
    const { engine, id } = await agentWith(startA2aAgent({ securitySchemes: { way } }));
    expect(await signIn(engine, id, { scheme: 'way', grantType: 'client_credentials', ...SERVICE })).toBe(
      false,
    );
    expect([(await engine.signInView(id)).offer, other.received]).toEqual([offer, []]);
  },
);

it.each(['JSONRPC', 'HTTP+JSON'])('renews a token in the middle of a task over %s', async (binding) => {
  const issuer = await serve(startAuthorizationServer({ audience: AUDIENCE }));
  let good = 0;
  const admits = (req) => req.get('authorization') === `Bearer ${issuer.issued[good]?.access_token}`;
  const securitySchemes = { way: { oauth2SecurityScheme: { flows: flows(issuer.url) } } };
  const { engine, id, connection, message, until } = await agentWith(
    startA2aAgent({ bindings: [binding], securitySchemes, admits }),
  );
  await signIn(engine, id, { scheme: 'way', grantType: 'client_credentials', ...SERVICE });
  await engine.wholeCatalog(connection);
  good++;
  const task = await message(connection, 'ask');
  await until(task, { state: 'input-required' });
  good++;
  engine.cancel(task);
  await until(task, { state: 'canceled' });
  expect(issuer.issued).toHaveLength(3);
  expect(engine.findings()).toEqual([]);
});

const DONE = messageBytes(
  { url: '/lf.a2a.v1.A2AService/SendStreamingMessage', from: 'server' },
  JSON.stringify({ task: snapshot('COMPLETED') }),
);
const REFUSED = { 'grpc-status': 16 };

it.each([
  ['in its headers, renews the token', answers([], null, REFUSED), 1, 'completed', [0, 1]],
  ['in its trailers, renews the token', answers([], REFUSED), 1, 'completed', [0, 1]],
  ['for the new token too, renews no more', answers([], REFUSED), 9, 'failed', [0, 1, 1]],
  ['after a message, sends nothing again', answers([DONE], REFUSED), 1, 'completed', [0]],
])('where gRPC says UNAUTHENTICATED %s', async (_, refuse, good, state, tokensSent) => {
  const issuer = await serve(startAuthorizationServer({ audience: AUDIENCE }));
  const securitySchemes = { way: { oauth2SecurityScheme: { flows: flows(issuer.url) } } };
  const sent = [];
  const mock = startGrpcMock(
    (stream, headers) => {
      sent.push(issuer.issued.findIndex(({ access_token }) => headers.authorization.endsWith(access_token)));
      (sent.at(-1) === good ? answers([DONE]) : refuse)(stream, headers);
    },
    { securitySchemes },
  );
  const { engine, view, send, until, operation } = await connectTo(mock);
  await signIn(engine, view().signIn.id, { scheme: 'way', grantType: 'client_credentials', ...SERVICE });
  const task = await send('go');
  await until(task, { state });
  if (state === 'failed') await until(await send('again'), { state });
  else expect(operation(task).states).not.toContain('failed');
  expect(sent).toEqual(tokensSent);
  if (sent.at(-1) === good) expect([view().signIn.refusedRow, engine.findings()]).toEqual([undefined, []]);
});

it('stops a sign-in that a given token takes the place of', async () => {
  const securitySchemes = {
    way: { oauth2SecurityScheme: { flows: flows('http://127.0.0.1:1') } },
    token: { httpAuthSecurityScheme: { scheme: 'bearer' } },
  };
  const { engine, id } = await agentWith(startA2aAgent({ securitySchemes }));
  const consent = () => engine.giveKey(id, 'token', SECRET);
  expect(await signIn(engine, id, { scheme: 'way' }, { consent })).toBe(false);
});

it('sends no key to the other origin that a card names, until the user trusts it', async () => {
  const elsewhere = await serve(startMock((_, res) => res.writeHead(401).end()));
  const card = {
    supportedInterfaces: [
      { url: `${elsewhere.url}/rpc`, protocolBinding: 'JSONRPC', protocolVersion: '1.0' },
    ],
    capabilities: { extendedAgentCard: true },
    securitySchemes: { way: apiKey('query') },
  };
  const { engine, id, hello, until, view, connection } = await agentWith(startMock(agentMock({}, card)));
  await engine.giveKey(id, 'way', SECRET);
  await until(await hello(), { state: 'failed' });
  expect(elsewhere.received).toEqual([]);
  engine.choose(connection, 'address', view().notices[0].choices[0].label);
  await until(await hello(), { state: 'failed' });
  expect(requestsFor(elsewhere, 'SendMessage')[0].path).toContain('key=planted');
});

it('still offers the refused call after a wrong key', async () => {
  const admits = (req) => req.get('key') === 'right';
  const { engine, id, hello, until, skills } = await agentWith(
    startA2aAgent({ securitySchemes: { way: apiKey('header') }, admits }),
  );
  await until(await hello(), { state: 'failed' });
  for (const secret of ['wrong', 'right']) {
    await expect.poll(async () => (await engine.signInView(id)).refusal).toBeDefined();
    await engine.giveKey(id, 'way', { secret });
    await skills();
  }
  expect(await engine.signInView(id)).toMatchObject({ refusal: undefined, refusedCall: { title: 'hello' } });
});

it('refuses a key that is empty or cannot be sent, and keeps none', async () => {
  const { engine, id, view } = await agentWith(startA2aAgent({ securitySchemes: { way: apiKey('header') } }));
  await expect(engine.giveKey(id, 'way', { secret: ' ' })).rejects.toThrow('Enter the key.');
  await expect(engine.giveKey(id, 'way', { secret: 'a\nb' })).rejects.toThrow('line break');
  expect(view().signIn.isSignedIn).toBe(false);
});

it('reads schemes as 0.3 writes them, and as the JS SDK prints them', () => {
  const code = { authorizationUrl: 'a', tokenUrl: 't', scopes: { all: '' } };
  const securitySchemes = {
    old: { type: 'oauth2', flows: { authorizationCode: code } },
    printed: {
      scheme: {
        $case: 'oauth2SecurityScheme',
        value: { flows: { flow: { $case: 'authorizationCode', value: code } } },
      },
    },
    key: { type: 'apiKey', in: 'query', name: 'k' },
    tls: { type: 'mutualTLS' },
    implicit: { type: 'oauth2', flows: { implicit: code } },
    junk: 7,
  };
  const oauth = { type: 'oauth', flows: { authorization_code: { authorizationUrl: 'a', tokenUrl: 't' } } };
  expect(
    schemesOf(Json.parse(JSON.stringify({ securitySchemes, security: [{ old: ['some'] }] }))),
  ).toMatchObject([
    { ...oauth, isRequired: true, scopes: ['some'] },
    { ...oauth, isRequired: false, scopes: ['all'] },
    { type: 'api-key', place: 'query', key: 'k' },
    { type: 'unsupported' },
    { type: 'http', scheme: 'Bearer' },
    { type: 'unsupported' },
  ]);
});
