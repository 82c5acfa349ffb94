/** A page with a companion. What only a browser can show is in e2e/companion/relay.spec.ts. */
import { expect, it } from 'vitest';
import {
  startAuthorizationServer,
  startMock,
  startModernMcp,
  startProtectedMcp,
  startSocketMcp,
  unusedAddress,
} from '../../../../../e2e/servers';
import { wordsOf } from '../../../../../e2e/support/failures';
import { connected, serve, startEngine } from '../../../../../e2e/support/in-process/engine';
import { pageNetwork } from '../../../../../e2e/support/in-process/page-network';
import { startRelay } from '../../../../../e2e/support/in-process/relay';
import { REDIRECT_URI, signIn } from '../../../../../e2e/support/in-process/sign-in';
import { mcpMock, requestsFor } from '../../../../../e2e/support/wire';

const paired = async (options = {}) => ({ network: pageNetwork, relay: await startRelay(), ...options });

it('closes the upstream request of a call that is cancelled through the relay', async () => {
  const { engine, server, run, card } = await connected(startModernMcp({ cors: false }), await paired());
  const id = await run('slow', { stepMs: 5, steps: 600 });
  await expect.poll(() => card(id).progress).toBeDefined();
  engine.cancel(id);
  await expect.poll(() => server.stopped).toEqual([{ tool: 'slow' }]);
  expect(requestsFor(server, 'tools/call')).toMatchObject([
    { aborted: true, headers: { 'user-agent': expect.stringMatching(/^wirelens/) } },
  ]);
});

it('moves a WebSocket with headers to the relay, since a page cannot set them', async () => {
  const headers = [['Authorization', 'Bearer letmein']];
  const { server, run, until, notes } = await connected(startSocketMcp(), await paired({ headers }));
  await until(await run('add', { a: 1, b: 2 }), { state: 'completed' });
  expect((await notes()).join()).toMatch(/moved to the relay.*headers on a WebSocket/);
  expect(server.received[0].headers).toMatchObject({
    authorization: 'Bearer letmein',
    'sec-websocket-protocol': 'mcp',
  });
});

it('does not repeat a call after which a gateway answers everything with 502', async () => {
  let hasRun = false;
  function gateway(received, res) {
    hasRun ||= received.body?.method === 'tools/call';
    if (hasRun) return res.writeHead(502).end();
    return mcpMock()(received, res.setHeader('Access-Control-Allow-Origin', '*'));
  }
  const options = await paired({ path: '/mcp', headers: [['X-Team', 'red']] });
  const { server, run, rows } = await connected(startMock(gateway, { cors: false }), options);
  await run();
  await expect.poll(() => rows('kind:log "not sent again"')).toHaveLength(1);
  expect(requestsFor(server, 'tools/call')).toHaveLength(1);
});

it('does not repeat a queued call for a refused preflight, since the browser may have gone by an earlier one', async () => {
  const calls = [];
  const withCors = mcpMock({ 'tools/call': (_, res) => calls.push(res) });
  const handler = (received, res) =>
    received.method === 'OPTIONS'
      ? res.writeHead(405).end()
      : withCors(received, calls.length < 5 ? res.setHeader('Access-Control-Allow-Origin', '*') : res);
  const [reused, companion] = [[], { relay: undefined }];
  const send = (request, signal) => (reused.push(request.reusesPreflight), pageNetwork.send(request, signal));
  const options = { network: pageNetwork, send, path: '/mcp', relay: () => companion.relay };
  const { run, rows } = await connected(startMock(handler, { cors: false }), options);
  await expect.poll(() => rows('405')).not.toHaveLength(0);
  for (let count = 0; count < 6; count++) await run();
  await expect.poll(() => calls).toHaveLength(5);
  expect(reused).not.toContain(true);

  companion.relay = await startRelay();
  calls[0].end();
  await expect.poll(() => calls).toHaveLength(6);
  expect(reused.at(-1)).toBe(true);
  calls[5].end();
  await expect.poll(() => rows('kind:log "not sent again"')).toHaveLength(1);
  expect(calls).toHaveLength(6);
});

it('records each header of a redirect through the relay, also those that a page cannot see', async () => {
  const redirecting = (received, res) =>
    received.path === '/mcp'
      ? res.writeHead(307, { Location: '/mcp/', 'Set-Cookie': 'a=1', 'X-Hop': 'one' }).end()
      : mcpMock()(received, res);
  const options = await paired({ path: '/mcp', pins: { route: 'relay' } });
  const { engine, shown } = await connected(startMock(redirecting), options);
  const hop = (await shown('kind:response')).find(({ label }) => label.includes('307'));
  const { request, response } = (await engine.rowContext(hop.row)).exchange;
  expect([...request.headers, ...response.addedHeaders, ...response.headers].map(([name]) => name)).toEqual(
    expect.arrayContaining(['Host', 'Content-Length', 'X-Hop', 'Set-Cookie']),
  );
});

it('signs in through the relay to a server without CORS', async () => {
  const issuer = await serve(startAuthorizationServer({ redirectUri: REDIRECT_URI }));
  const { url } = await serve(
    startProtectedMcp(issuer, { cors: 'none', metadataPath: '/only/in/the/challenge' }),
  );
  const { engine, connect, call, until } = startEngine(await paired());
  const refusal = await engine.connect(url);
  expect(wordsOf(refusal.diagnosis)).toContain('wants credentials');
  expect(await signIn(engine, refusal.signIn)).toBe(true);
  await until(await call(await connect(url), 'add', { a: 2, b: 3 }), { state: 'completed' });
});

it('never moves from a route that is pinned as direct', async () => {
  const { url } = await serve(startModernMcp({ cors: false }));
  const { diagnosis } = await startEngine(await paired()).engine.connect(url, [], { route: 'direct' });
  expect(wordsOf(diagnosis)).toContain('CORS');
});

it('learns from the relay exactly why nothing answers', async () => {
  const { diagnosis } = await startEngine(await paired()).engine.connect(`${await unusedAddress()}/mcp`);
  expect(wordsOf(diagnosis)).toContain('ECONNREFUSED');
});
