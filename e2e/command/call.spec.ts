/** What of `wirelens call` takes a real process. The rest is in src/cli/commands/call.test.ts. */
import { startA2aAgent, startMock, startModernMcp, startSessionMcp, stdioMcp } from '../servers';
import { dashes, toolCall } from '../support/command-line';
import { expect, test } from '../support/fixtures';
import { isRunning } from '../support/processes';
import { event, mcpMock, openStream, requestsFor, textResult } from '../support/wire';

test('prints the result alone on stdout, and progress on stderr', async ({ cli, serve }) => {
  const server = await serve(startSessionMcp({ token: 'letmein' }));
  const slow = toolCall('slow', { steps: 2, stepMs: 1 });
  const call = cli(['call', server.url, ...slow, '--header', 'Authorization: Bearer letmein']);
  const { status, stdout, stderr } = await call.outcome();
  expect([status, JSON.parse(stdout)]).toEqual([0, textResult('slow done')]);
  expect(stderr).toMatch(/notifications\/progress · 2 \/ 2\ncompleted\n/);
  expect(server.received.at(-1).httpMethod).toBe('DELETE');
});

test('a mistake gets one line and exit 2', async ({ cli }) => {
  const stderr = expect.stringMatching(/^wirelens: unknown option.*\n$/);
  expect(await cli(['call', '--prot', '1']).outcome()).toEqual({ status: 2, stdout: '', stderr });
});

test('leaves no process behind', async ({ cli }) => {
  const { stdout } = await cli([
    'call',
    ...toolCall('pid'),
    ...dashes(stdioMcp({ stubborn: true })),
  ]).outcome();
  const pids = Object.values(JSON.parse(JSON.parse(stdout).content[0].text));
  expect(pids.map(isRunning)).toEqual([false, false]);
});

test('prints a large result whole and digit for digit', async ({ cli, serve }) => {
  const result = `{"n":9007199254740993,"text":"${'x'.repeat(3e6)}"}`;
  const big = ({ body }, res) =>
    res
      .setHeader('content-type', 'application/json')
      .end(`{"jsonrpc":"2.0","id":${body.id},"result":${result}}`);
  const server = await serve(startMock(mcpMock({ big })));
  expect((await cli(['call', server.url, 'big']).outcome()).stdout === `${result}\n`).toBe(true);
});

const SLOW = toolCall('slow', { steps: 600, stepMs: 50 });

const INTERRUPTED = {
  'closes the stream in MCP 2026': [
    startModernMcp,
    SLOW,
    (server) => requestsFor(server, 'tools/call')[0].aborted,
  ],
  'sends notifications/cancelled before it': [
    startSessionMcp,
    SLOW,
    (server) => requestsFor(server, 'notifications/cancelled').length === 1,
  ],
  'sends tasks/cancel for an MCP task': [
    startModernMcp,
    toolCall('job', { steps: 100 }),
    (server) => requestsFor(server, 'tasks/cancel').length === 1,
  ],
  'sends CancelTask in A2A': [
    startA2aAgent,
    ['message', 'slow'],
    (server) => requestsFor(server, 'CancelTask').length === 1,
  ],
};

for (const [signal, [start, words, wasSignalled]] of Object.entries(INTERRUPTED)) {
  test(`Ctrl-C ${signal}`, async ({ cli, serve }) => {
    const server = await serve(start());
    const call = cli(['call', server.url, ...words]);
    await call.printed(/(progress|task \w+)/);
    expect(await call.stop('SIGINT')).toBe(1);
    expect(call.stderr).toMatch(/Cancel (requested|confirmed)[^]*canceled/);
    await expect.poll(() => wasSignalled(server)).toBe(true);
  });
}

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
  const call = cli(['call', `${server.url}/mcp`, ...toolCall('probe')]);
  await expect.poll(() => finish).toBeDefined();
  call.process.kill('SIGINT');
  await call.printed(/(Cancel refused: HTTP 500[^]*still working)/);
  finish();
  expect(await call.outcome()).toMatchObject({ status: 0, stdout: expect.stringContaining('late') });
  expect(call.stderr).not.toContain('canceled');
});
