import { startMock } from '../servers';
import { expect, test } from '../support/fixtures';
import { event, mcpMock, modernMock, openStream, requestsFor, sendResult, textResult } from '../support/wire';

const PROBE = ['tools/call', '{"name":"probe"}'];

test('after a Ctrl-C whose cancel is refused, call says why and prints the result', async ({
  cli,
  serve,
}) => {
  let finish;
  const server = await serve(
    startMock(
      mcpMock({
        'tools/call'({ body }, res) {
          openStream(res);
          finish = () => res.end(event({ id: body.id, result: textResult('late') }));
        },
        'notifications/cancelled': (_, res) => res.writeHead(500).end(),
      }),
    ),
  );
  const call = cli(['call', `${server.url}/mcp`, ...PROBE]);
  await expect.poll(() => finish).toBeDefined();
  call.process.kill('SIGINT');
  await call.printed(/(Cancel refused: HTTP 500[^]*still working)/);
  finish();
  expect(await call.outcome()).toMatchObject({ status: 0, stdout: expect.stringContaining('late') });
  expect(call.stderr).not.toContain('canceled');
});

test('call does not repeat an answer that is refused', async ({ cli, serve }) => {
  const params = { message: 'Sure?', requestedSchema: { type: 'object', properties: {} } };
  const round = {
    resultType: 'input_required',
    inputRequests: { q: { method: 'elicitation/create', params } },
  };
  const server = await serve(
    startMock(
      modernMock({
        'tools/call': (got, res) =>
          got.body.params.inputResponses ? res.writeHead(503).end() : sendResult(res, got, round),
      }),
    ),
  );
  expect(await cli(['call', `${server.url}/mcp`, ...PROBE, '--decline']).outcome()).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Decline refused: HTTP 503'),
  });
  expect(requestsFor(server, 'tools/call')).toHaveLength(2);
});
