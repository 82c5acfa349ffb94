import { expect, it } from 'vitest';
import { opened } from '../../../../../e2e/fixtures/files';
import {
  GUARDS,
  startFront,
  startFullMcp,
  startSocketMcp,
  startMock,
  startModernMcp,
  startSessionMcp,
  startSseMcp,
} from '../../../../../e2e/servers';
import { audited, FIRST, fronted, SECOND } from '../../../../../e2e/support/in-process/audit';
import { serve, startEngine } from '../../../../../e2e/support/in-process/engine';
import {
  agentMock,
  event,
  greeting,
  mcpMock,
  openStream,
  requestsBy,
  sendError,
  sendJson,
} from '../../../../../e2e/support/wire';

const issuingIds = (handlers = {}) =>
  mcpMock({
    initialize: ({ body }, res) =>
      sendJson(res, { jsonrpc: '2.0', id: body.id, result: greeting() }, 200, {
        'mcp-session-id': crypto.randomUUID(),
      }),
    ...handlers,
  });

it('keeps a replica’s probes on that replica, whatever path the card names', async () => {
  const [third, replica] = await Promise.all(
    [1, 2].map(() => serve(startMock((_, res) => res.writeHead(404).end()))),
  );
  const GetTask = (got, res) => sendError(res, got, -32001, 'No such task');
  const agent = await serve(
    startMock((received, res) => {
      const url = `${agent.url}//${new URL(third.url).host}/rpc`;
      const supportedInterfaces = [{ url, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }];
      return agentMock({ GetTask }, { supportedInterfaces })(received, res);
    }),
  );
  await audited(agent, { headers: FIRST, replicas: [replica.url] });
  expect(third.received).toEqual([]);
  expect(replica.received).not.toEqual([]);
});

it('masks a second credential of any name, a replica’s key, and a token that a status repeats', async () => {
  const echo = (received, res) =>
    received.headers['x-who']
      ? res.writeHead(403, `No ${received.headers['x-who']}`).end()
      : issuingIds()(received, res);
  const server = await serve(
    startMock((received, res) =>
      received.headers.authorization || received.headers['x-who']
        ? echo(received, res)
        : res.writeHead(401).end(),
    ),
  );
  const { engine, report } = await audited(
    { url: `${server.url}/mcp` },
    {
      headers: FIRST,
      secondHeaders: [['X-Who', 'Horse-Battery7']],
      replicas: [`${server.url}/Zk39dLq0a8sV72mXp1Rw64Tn/mcp`],
    },
  );
  const file = await new Response(await engine.exported({ format: 'wirelens' })).text();
  expect(file + JSON.stringify(report)).not.toMatch(/Battery|Zk39/);
});

it('keeps the headers that are no credential, or a gateway’s refusal would pass for a sign-in', async () => {
  const door = GUARDS.atTheDoorAlone();
  const front = await fronted(startSessionMcp(), {
    guard: (req) => (req.headers['x-tenant'] ? door(req) : 400),
  });
  const { levels } = await audited(front, { headers: [...FIRST, ['X-Tenant', 'acme']] });
  expect(levels['session-without-credential']).toBe('error');
});

it('sends its own Origin, and never the user’s session id', async () => {
  const server = await serve(startMock(issuingIds()));
  const front = await serve(
    startFront({
      replicas: [`${server.url}/mcp`],
      guard: ({ headers }) => headers.origin?.includes('invalid') && 403,
    }),
  );
  const { answers } = await audited(front, {
    headers: [
      ['Origin', 'http://localhost'],
      ['Mcp-Session-Id', 'mine'],
    ],
  });
  expect(answers.origin).toBe('yes');
  expect(requestsBy(server, 'DELETE').map(({ headers }) => headers['mcp-session-id'])).not.toContain('mine');
});

it.each([500, 401])('gives no verdict if a stateless replica answers %i', async (status) => {
  const replica = await serve(startMock((_, res) => res.writeHead(status).end()));
  expect((await audited(await serve(startModernMcp()), { replicas: [replica.url] })).routing.basis).toBe(
    'not observable',
  );
});

it.each([-32603, -32601])(
  'does not take a list that always fails with %i for a lost session',
  async (code) => {
    const { url } = await serve(
      startMock(issuingIds({ 'tools/list': (got, res) => sendError(res, got, code, 'No') })),
    );
    const { routing, answers } = await audited({ url: `${url}/mcp` });
    expect([routing.basis, answers.stateless]).toEqual(['not observable', 'not observable']);
  },
);

it('does not accuse a server that issues session ids and ignores them', async () => {
  const { url } = await fronted(startMock(issuingIds()), { guard: GUARDS.anyUser() });
  const { answers, levels } = await audited({ url: `${url}/mcp` }, { headers: FIRST, secondHeaders: SECOND });
  expect(answers.binding).toBe('nothing to steal');
  expect(levels).not.toHaveProperty('session-not-bound');
});

it('gets by on HTTP+SSE with a browser’s six connections', async () => {
  const { url } = await fronted(startSseMcp(), { guard: GUARDS.bound() });
  const { engine, connect } = startEngine({ slots: 6 });
  const [connection] = [await connect(url, FIRST), await connect(url, FIRST)];
  await engine.audit(connection, { secondHeaders: SECOND });
  expect((await engine.report(connection)).servers[0].isAudited).toBe(true);
});

it('does not take a server under another name for its own replica', async () => {
  const server = await serve(startSessionMcp());
  const { routing } = await audited(server, { replicas: [`localhost:${new URL(server.url).port}`] });
  expect(routing).toMatchObject({ answer: 'needs sticky routing', basis: 'inferred' });
});

it('does not take any header that a server needs for a sign-in', async () => {
  const front = await fronted(startModernMcp(), { guard: ({ headers }) => !headers['x-tenant'] && 400 });
  expect((await audited(front, { headers: [['X-Tenant', 'acme']] })).answers['sign-in']).toBe(
    'not observable',
  );
});

it('says that HTTP+SSE behind a balancer needs sticky routing, although it cannot connect', async () => {
  const replicas = (await Promise.all([serve(startSseMcp()), serve(startSseMcp())])).map(({ url }) => url);
  const { diagnosis } = await startEngine().engine.connect((await serve(startFront({ replicas }))).url);
  expect(diagnosis.cause).toContain('needs sticky routing');
});

it('does not call a server without sessions safe once it has made a request of its own', async () => {
  const ask = (_, res) => openStream(res).write(event({ id: 0, method: 'roots/list' }));
  const { url } = await serve(startMock(mcpMock({ 'tools/call': ask })));
  async function before({ call, rows }, connection) {
    await call(connection, 'probe');
    await expect.poll(() => rows('method:roots/list')).not.toEqual([]);
  }
  expect((await audited({ url: `${url}/mcp` })).routing.answer).toBe('round-robin is safe');
  expect((await audited({ url: `${url}/mcp` }, { before })).routing.answer).toBe('needs sticky routing');
});

it('accuses no probe on a socket when a HAR of it is opened', async () => {
  const { engine } = await audited(await serve(startSocketMcp()));
  const har = await new Response(await engine.exported({ format: 'har' })).text();
  const rules = (await opened(har)).engine.findings().map(({ rule }) => rule);
  expect(rules).toEqual(['audit-no-sign-in', 'audit-foreign-origin']);
});

it('finds sampling in the input rounds of 2026-07-28', async () => {
  const before = async ({ call, until }, connection) =>
    until(await call(connection, 'sample'), { state: 'input-required' });
  const { migration } = await audited(await serve(startFullMcp({ version: '2026-07-28' })), { before });
  expect(migration.map(({ id }) => id)).toContain('sampling');
});
