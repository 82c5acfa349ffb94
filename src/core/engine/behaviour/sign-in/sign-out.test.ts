import { expect, it } from 'vitest';
import { SERVICE, startMock } from '../../../../../e2e/servers';
import { startGate } from '../../../../../e2e/servers/auth/gate';
import { serve } from '../../../../../e2e/support/in-process/engine';
import { refusedBy } from '../../../../../e2e/support/in-process/protected-server';
import {
  greeting,
  mcpMock,
  openStream,
  requestsBy,
  requestsFor,
  sendJson,
} from '../../../../../e2e/support/wire';

const TOKEN = 'planted-token-1';

/** Signs out while the server is still holding back its answer to a cancel. */
async function signingOutDuringCancel() {
  let answerCancel;
  const mock = mcpMock({
    initialize: ({ body }, res) =>
      sendJson(res, { jsonrpc: '2.0', id: body.id, result: greeting() }, 200, {
        'Mcp-Session-Id': 'the-only-session',
      }),
    'tools/call': (_, res) => openStream(res),
    'notifications/cancelled': (_, res) => (answerCancel = () => res.writeHead(202).end()),
  });
  const behind = await serve(
    startMock((received, res) =>
      received.httpMethod === 'DELETE' ? res.end(`Goodbye, ${TOKEN}`) : mock(received, res),
    ),
  );
  const gate = await serve(startGate({ url: `${behind.url}/mcp` }));
  const app = await refusedBy(gate);
  await app.signIn({ grantType: 'client_credentials', ...SERVICE });
  const connection = await app.connect(gate.url);
  const operation = await app.call(connection, 'probe');
  await expect.poll(() => requestsFor(behind, 'tools/call')).toHaveLength(1);
  app.engine.cancel(operation);
  await expect.poll(() => answerCancel).toBeDefined();
  return { ...app, gate, connection, answerCancel, signedOut: app.engine.signOut(app.id) };
}

it('ends the session with its token, after the cancel has arrived', async () => {
  const { gate, answerCancel, signedOut } = await signingOutDuringCancel();
  answerCancel();
  await signedOut;
  expect(requestsBy(gate, 'DELETE')).toMatchObject([{ headers: { authorization: `Bearer ${TOKEN}` } }]);
});

it('sends nothing else from the moment of signing out, and masks the token’s echo', async () => {
  const { engine, gate, connection, call, answerCancel, signedOut } = await signingOutDuringCancel();
  const before = gate.received.length;
  await expect(call(connection, 'probe')).rejects.toThrow('not connected');
  answerCancel();
  await signedOut;
  expect(gate.received.slice(before).map(({ httpMethod }) => httpMethod)).toEqual(['DELETE']);

  await engine.connect(gate.url);
  expect(gate.received.slice(before + 1).filter(({ headers }) => headers.authorization)).toEqual([]);
  const exported = await new Response(await engine.exported({ format: 'wirelens' })).text();
  expect(exported).toContain('Goodbye, MASKED');
  expect(exported).not.toContain(TOKEN);
});
