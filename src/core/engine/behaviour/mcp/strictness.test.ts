import { expect, it } from 'vitest';
import { connectedToMock } from '../../../../../e2e/support/in-process/engine';
import {
  answering,
  modernMock,
  requestsFor,
  sendJson,
  sendResult,
  textResult,
} from '../../../../../e2e/support/wire';

it('lists a tool that clients must drop, and calls it only on purpose', async () => {
  const inputSchema = { type: 'object', properties: { a: { type: 'object', 'x-mcp-header': 'A' } } };
  const { engine, server, run, until, card } = await connectedToMock(
    modernMock({
      'tools/list': answering({ tools: [{ name: 'probe', inputSchema }] }),
      'tools/call': answering(textResult('ran')),
    }),
  );
  const id = await run();
  await until(id, { state: 'failed', output: expect.stringContaining('on a property of type object') });
  expect(requestsFor(server, 'tools/call')).toEqual([]);
  engine.takeOffer(id, card(id).offers[0].label);
  await until('op2', { state: 'completed', output: 'ran' });
});

it('asks once more when a server refuses the revision that it lists', async () => {
  let tries = 0;
  const error = { code: -32022, message: 'Unsupported', data: { supported: ['2026-07-28'] } };
  const discover = (received, res) =>
    tries++ === 0
      ? sendJson(res, { jsonrpc: '2.0', id: received.body.id, error }, 400)
      : sendResult(res, received, { supportedVersions: ['2026-07-28'], capabilities: {} });
  const { view } = await connectedToMock(modernMock({ 'server/discover': discover }));
  expect([view().identity.version, tries]).toEqual(['2026-07-28', 2]);
});

it('approves a form that was left alone with its defaults', async () => {
  const requestedSchema = {
    type: 'object',
    properties: { size: { type: 'integer', default: 0 }, note: { type: 'string' } },
  };
  const inputRequests = { ask: { method: 'elicitation/create', params: { message: '?', requestedSchema } } };
  const call = (received, res) =>
    sendResult(
      res,
      received,
      received.body.params.inputResponses
        ? textResult('ok')
        : { resultType: 'input_required', inputRequests },
    );
  const { engine, server, run, until } = await connectedToMock(modernMock({ 'tools/call': call }));
  const id = await run();
  await until(id, { state: 'input-required' });
  engine.approve(id);
  await until(id, { state: 'completed' });
  expect(requestsFor(server, 'tools/call')[1].body.params.inputResponses.ask).toEqual({
    action: 'accept',
    content: { size: 0 },
  });
});
