/** Findings that depend on Wirelens being the client, which no transcript can show. */
import { expect, it } from 'vitest';
import { opened } from '../../../../e2e/fixtures/files';
import { connectedToMock } from '../../../../e2e/support/in-process/engine';
import { tool } from '../../../../e2e/support/transcripts/mcp-payloads';
import { mcpFindings } from '../../../../e2e/support/transcripts/mcp-traffic';
import {
  answering,
  event,
  greeting,
  mcpMock,
  openStream,
  sendError,
  textResult,
} from '../../../../e2e/support/wire';

it('is not faulted for looking whether a server has undeclared tools', async () => {
  const initialize = answering(greeting({ capabilities: {} }));
  const toolless = await connectedToMock(
    mcpMock({ initialize, 'tools/list': (got, res) => sendError(res, got, -32601, 'No') }),
  );
  expect(mcpFindings(toolless.engine)).toEqual([]);
  const forgetful = await connectedToMock(mcpMock({ initialize }));
  expect(mcpFindings(forgetful.engine)).toMatchObject([{ rule: 'mcp-capability-undeclared' }]);
});

it('reports an unterminated event that the user chose to read', async () => {
  const unended = ({ body }, res) =>
    openStream(res).end(event({ id: body.id, result: textResult('ok') }).trimEnd());
  const { engine, run, until } = await connectedToMock(mcpMock({ 'tools/call': unended }), {
    pins: { acceptsUnterminated: true },
  });
  await until(await run(), { output: 'ok' });
  expect(mcpFindings(engine)).toMatchObject([{ rule: 'mcp-event-unterminated' }]);
});

it('a masked export gives the findings that the live traffic gave', async () => {
  const properties = { password: { pattern: '^hunter' }, count: { type: 'integer' } };
  const { engine, run, until } = await connectedToMock(
    mcpMock({
      'tools/list': answering({ tools: [tool({ outputSchema: { type: 'object', properties } })] }),
      'tools/call': (got, res) =>
        answering({
          content: [],
          structuredContent: { ...got.body.params.arguments, password: 'hunter2hunter2' },
        })(got, res),
    }),
    { headers: [['Authorization', 'Bearer a-long-secret-token']] },
  );
  for (const count of [1, 'one']) await until(await run('probe', { count }), { state: 'completed' });
  const file = await new Response(await engine.exported({ format: 'wirelens' })).text();
  expect(file).not.toContain('hunter2');
  expect(mcpFindings(engine)).toMatchObject([{ path: 'result.structuredContent.count', count: 1 }]);
  expect(mcpFindings((await opened(file)).engine)).toEqual(mcpFindings(engine));
});
