import { expect, it } from 'vitest';
import { connectedToMock } from '../../../../../e2e/support/in-process/engine';
import {
  mcpMock,
  openStream,
  requestsBy,
  sendError,
  sendResult,
  textResult,
  withGet,
} from '../../../../../e2e/support/wire';

it('takes back the notice of a stall once a response has come', async () => {
  let answer;
  const mock = mcpMock({
    'tools/call': (got, res) => (answer = () => sendResult(res, got, textResult('ok'))),
  });
  const { run, until, server, clock, view } = await connectedToMock(
    withGet((_, res) => openStream(res), mock),
  );
  await expect.poll(() => requestsBy(server, 'GET')).toHaveLength(1);
  const id = await run();
  await expect.poll(() => answer).toBeDefined();
  clock.skip(3000);
  expect(view().notices).toHaveLength(1);
  answer();
  await until(id, { state: 'completed' });
  expect(view().notices).toEqual([]);
});

it('lists again, and drops its warning, once the user has got a list that had failed', async () => {
  let asked = 0;
  const tools = [{ name: 'probe', inputSchema: { type: 'object' } }];
  const { engine, connection, view } = await connectedToMock(
    mcpMock({
      'tools/list': (got, res) =>
        asked++ === 0 ? sendError(res, got, -32603, 'Starting') : sendResult(res, got, { tools }),
    }),
  );
  expect(view().diagnosis).toBeDefined();
  await engine.request(connection, 'tools/list');
  await expect.poll(() => view().diagnosis).toBeUndefined();
  expect(engine.catalog(connection).tools).toHaveLength(1);
});
