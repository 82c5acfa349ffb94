import { expect, it } from 'vitest';
import { SERVICE, startAuthorizationServer, startProtectedMcp } from '../../../../../e2e/servers';
import { visit } from '../../../../../e2e/servers/auth/visit';
import { connected, serve } from '../../../../../e2e/support/in-process/engine';
import { refused, refusedBy, signedIn } from '../../../../../e2e/support/in-process/protected-server';
import { signIn, statesOf } from '../../../../../e2e/support/in-process/sign-in';
import { requestsFor } from '../../../../../e2e/support/wire';

const grantsOf = ({ tokenRequests }) => tokenRequests.map(({ grant_type }) => grant_type);

it('discovers, registers, and redeems a code with PKCE for this resource', async () => {
  const { issuer, server, run, until, signInView, engine } = await signedIn();
  await until(await run(), { state: 'completed', output: '5' });
  expect(issuer.authorizations).toMatchObject([
    { resource: server.url, code_challenge_method: 'S256', scope: 'read offline_access' },
  ]);
  expect(issuer.tokenRequests).toMatchObject([{ resource: server.url, code_verifier: expect.any(String) }]);
  const view = await signInView();
  expect(view.steps.map(({ state, row }) => [state, typeof row])).toEqual(Array(6).fill(['done', 'number']));
  expect(view.token).toMatchObject({
    scopes: ['read'],
    canRenew: true,
    expiresAt: view.token.claims.exp * 1000,
  });
  expect(view.token.claims).toMatchObject({ sub: 'tester', aud: server.url });
  expect(engine.findings()).toEqual([]);
  expect(engine.connections().map(({ phase }) => phase)).toEqual(['failed', 'connected']);
});

it('puts no secret of it in a row, a preview or an export', async () => {
  const { issuer, server, run, until, engine, capture, connection } = await signedIn();
  server.revoke();
  await until(await run(), { state: 'completed' });
  const secrets = [
    ...issuer.issued.flatMap(({ access_token, refresh_token }) => [access_token, refresh_token]),
    issuer.tokenRequests[0].code,
    issuer.tokenRequests[0].code_verifier,
  ];
  let everything = JSON.stringify(engine.preview(connection, 'tools/list'));
  for await (const [record, bytes] of capture.replay())
    everything += JSON.stringify(record) + Buffer.from(bytes).toString();
  expect(everything).toContain('MASKED-access_token');
  expect(secrets.filter((secret) => everything.includes(secret))).toEqual([]);
});

it('asks before it dials the authorization server, and dials nothing if the user stops', async () => {
  const { issuer, engine, id, signIn: start, failedStep } = await refused();
  const asked = [];
  expect(await start({}, { consent: (origins) => (asked.push(origins), engine.stopSignIn(id)) })).toBe(false);
  expect(asked).toEqual([[issuer.url]]);
  expect(issuer.paths).toEqual([]);
  expect(await failedStep()).toMatchObject({ name: 'Authorization server', text: 'You stopped here.' });
});

it('uses the advertised metadata, keeps the issuer’s path, and asks for a client id', async () => {
  const app = await refused({ path: '/realms/dev', registers: false }, { metadataPath: '/odd/place.json' });
  expect(await app.signIn()).toBe(false);
  expect(await app.failedStep()).toMatchObject({ name: 'Client id', wantsClient: true });
  expect(app.server.received.filter(({ path }) => path.includes('oauth-protected-resource'))).toEqual([]);
  expect(app.issuer.paths.filter((path) => !path.includes('/realms/dev'))).toEqual([]);
  expect(await app.signIn({ clientId: 'preregistered', scope: 'read write' })).toBe(true);
  expect((await app.signInView()).token.scopes).toEqual(['read', 'write']);
});

it('remembers the advertised metadata for signing in again', async () => {
  const app = await refused({}, { metadataPath: '/odd/place.json' });
  expect(await app.signIn()).toBe(true);
  expect(await app.signIn()).toBe(true);
  expect(app.issuer.authorizations).toHaveLength(2);
});

it('refreshes once for calls that are refused together, and sends each again', async () => {
  const { issuer, server, run, until, notes, engine, operation } = await signedIn();
  server.revoke();
  const calls = await Promise.all([run(), run(), run()]);
  for (const id of calls) await until(id, { state: 'completed', output: '5' });
  expect(operation(calls[0]).states).not.toContain('failed');
  expect(grantsOf(issuer)).toEqual(['authorization_code', 'refresh_token']);
  expect(issuer.tokenRequests[1].resource).toBe(server.url);
  expect((await notes()).filter((text) => text.includes('again with the new token'))).toHaveLength(3);
  expect(engine.findings()).toEqual([]);
});

it('does not go on refreshing for a server that refuses every token', async () => {
  const { issuer, server, run, until, view, signInView } = await signedIn();
  server.refusesAll = true;
  await until(await run(), { state: 'failed' });
  await until(await run(), { state: 'failed' });
  expect(grantsOf(issuer)).toEqual(['authorization_code', 'refresh_token']);
  expect(requestsFor(server, 'tools/call')).toHaveLength(3);
  await expect.poll(() => view().signIn.refusedRow).toBeDefined();
  expect((await signInView()).refusal.text).toContain('refused the credentials for add');
});

it('renews a token that has only ever lacked a scope', async () => {
  const { server, run, until } = await signedIn();
  server.revoke();
  await until(await run('erase'), { state: 'failed', output: expect.stringContaining('insufficient_scope') });
  server.revoke();
  await until(await run(), { state: 'completed' });
});

it('fails the call with its 401 where the refresh fails, and says why', async () => {
  const { issuer, server, run, until, failedStep } = await signedIn();
  server.revoke();
  await issuer.close();
  await until(await run(), { state: 'failed', output: expect.stringContaining('401') });
  expect(await failedStep()).toMatchObject({
    name: 'Refresh',
    text: expect.stringContaining('No answer came from'),
  });
});

it('names a missing scope, asks for old and new together, and sends nothing again unasked', async () => {
  const { issuer, server, run, until, signInView, signIn: stepUp, engine } = await signedIn();
  await until(await run('erase'), { state: 'failed' });
  await expect
    .poll(async () => (await signInView()).refusal)
    .toMatchObject({ text: 'erase needs the scope “write”.', stepUp: 'read offline_access write' });
  expect(issuer.authorizations).toHaveLength(1);
  expect(await stepUp()).toBe(true);
  expect(requestsFor(server, 'tools/call')).toHaveLength(1);
  const { refusedCall, token } = await signInView();
  expect(token.scopes).toEqual(['read', 'write']);
  await until(await engine.resend(refusedCall.row), { state: 'completed', output: 'erased' });

  server.refusesWrite = true;
  await until(await run('erase'), { state: 'failed' });
  await expect.poll(async () => (await signInView()).refusal).toMatchObject({ isFutile: true });
});

it('signs in to a server that lists its tools to anyone', async () => {
  const issuer = await serve(startAuthorizationServer());
  const { engine, run, until, view } = await connected(startProtectedMcp(issuer, { isLazy: true }));
  await until(await run('add', { a: 1, b: 1 }), { state: 'failed' });
  await expect.poll(() => view().signIn.refusedRow).toBeDefined();
  expect(await signIn(engine, view().signIn.id)).toBe(true);
  await until(await run('add', { a: 1, b: 1 }), { state: 'completed' });
});

it('gets and renews a token by client credentials, with no sign-in page', async () => {
  const { issuer, server, run, until } = await signedIn({ grantType: 'client_credentials', ...SERVICE });
  server.revoke();
  await until(await run(), { state: 'completed' });
  expect(issuer.tokenRequests).toMatchObject(
    Array(2).fill({ grant_type: 'client_credentials', scope: 'read', resource: server.url }),
  );
  expect(issuer.authorizations).toEqual([]);
});

it('shows a wrong client secret, and a user who says no, at their steps', async () => {
  const app = await refused();
  await app.signIn({ grantType: 'client_credentials', ...SERVICE, clientSecret: 'wrong' });
  expect(await app.failedStep()).toMatchObject({
    name: 'Token',
    wantsClient: true,
    text: expect.stringContaining('invalid_client'),
  });
  await app.signIn({}, { browse: (url) => visit(url, 'deny') });
  expect(statesOf(await app.signInView())).toMatchObject({ Authorization: 'failed', Token: 'ahead' });
  expect((await app.failedStep()).text).toContain('access_denied: The user said no');
});

it.each([
  ['another issuer', (callback) => callback.replace(/iss=[^&]*/, 'iss=https://other.example')],
  ['no issuer', (callback) => callback.replace(/&iss=[^&]*/, '')],
  ['another state', (callback) => callback.replace('state=', 'state=x')],
])('redeems no code that comes with %s', async (_, tamper) => {
  const app = await refused();
  expect(await app.signIn({}, { browse: async (url) => tamper(await visit(url)) })).toBe(false);
  expect(app.issuer.tokenRequests).toEqual([]);
});

it('lets the user’s own header win, and then offers no OAuth', async () => {
  const { server, engine, id, issuer } = await signedIn();
  const before = server.received.length;
  const result = await engine.connect(server.url, [['Authorization', 'Bearer mine']]);
  expect(result).toMatchObject({
    signIn: undefined,
    diagnosis: { title: 'The server refused the credentials' },
  });
  expect(new Set(server.received.slice(before).map(({ headers }) => headers.authorization))).toEqual(
    new Set(['Bearer mine']),
  );
  await expect(signIn(engine, id)).rejects.toThrow('wins over OAuth');
  expect(issuer.tokenRequests).toHaveLength(1);
});

it('signs in for the connection that was refused, though a later one has a header of its own', async () => {
  const { server, engine, run, until, signInView, signIn: stepUp } = await signedIn();
  await engine.connect(server.url, [['Authorization', 'Bearer mine']]);
  await until(await run('erase'), { state: 'failed' });
  await expect.poll(async () => (await signInView()).refusal?.stepUp).toContain('write');
  expect(await stepUp()).toBe(true);
});

it('keeps the header of a raw request when it is sent again, and asks for no sign-in over it', async () => {
  const { server, engine, connection, until, shown, view } = await signedIn();
  const template = await engine.rawTemplate(connection);
  const headers = [...template.headers, ['Authorization', 'Bearer mine']];
  await until(await engine.sendRaw(connection, { ...template, headers }), { state: 'failed' });
  const { row } = (await shown('dir:out')).at(-1);
  await until(await engine.resend(row), { state: 'failed' });
  expect(server.received.slice(-2).map(({ headers }) => headers.authorization)).toEqual(
    Array(2).fill('Bearer mine'),
  );
  expect(view().signIn.refusedRow).toBeUndefined();
});

it('puts the token in a snippet only when asked, and only until signing out', async () => {
  const { issuer, engine, id, run, until, shown } = await signedIn();
  await until(await run(), { state: 'completed' });
  const { row } = (await shown('dir:out')).at(-1);
  const token = issuer.issued[0].access_token;
  expect(await engine.snippet(row, 'curl', true)).toContain(`Bearer ${token}`);
  expect(await engine.snippet(row, 'curl', false)).toContain('Bearer REDACTED');
  await engine.signOut(id);
  expect(await engine.snippet(row, 'curl', true)).not.toContain(token);
});

it('sends the connection’s own headers to no authorization server', async () => {
  const issuer = await serve(startAuthorizationServer());
  const app = await refusedBy(await serve(startProtectedMcp(issuer)), [['X-Gateway-Key', 'planted']]);
  await app.signIn();
  const withKey = [];
  for await (const [record] of app.capture.replay())
    if (record.type === 'request' && JSON.stringify(record.headers).includes('planted'))
      withKey.push(record.url);
  expect(new Set(withKey.map((url) => new URL(url).origin))).toEqual(
    new Set([new URL(app.server.url).origin]),
  );
});

it('forgets the token, the client and the consent on signing out', async () => {
  const { server, engine, id, view, signInView, signIn: again } = await signedIn();
  await engine.signOut(id);
  expect(view().phase).toBe('closed');
  expect(await signInView()).toBeNull();
  expect((await engine.connect(server.url)).signIn).toBe(id);
  expect(server.received.at(-1).headers.authorization).toBeUndefined();
  let consents = 0;
  await again({}, { consent: () => (consents++, engine.consent(id)) });
  expect(consents).toBe(1);
  expect((await signInView()).steps[3].text).toContain('registered just now');
});

it('audits with the token and without it', async () => {
  const { engine, connection, server, issuer } = await signedIn();
  const before = server.received.length;
  await engine.audit(connection, {});
  const sent = server.received.slice(before).map(({ headers }) => headers.authorization);
  expect(sent).toContain(`Bearer ${issuer.issued[0].access_token}`);
  expect(sent).toContain(undefined);
});
