import { writeFileSync } from 'node:fs';
import {
  everythingStdio,
  startA2aAgent,
  startA2aV03Agent,
  startMock,
  startModernMcp,
  startSessionMcp,
  stdioMcp,
  unusedAddress,
} from '../servers';
import { dashes } from '../support/cli';
import { expect, test } from '../support/fixtures';
import { isRunning } from '../support/processes';
import { mcpMock, requestsFor, sendError, sendResult, textResult } from '../support/wire';

const tool = (name, values = {}) => ['tools/call', JSON.stringify({ name, arguments: values })];

test('prints the result alone on stdout, and progress on stderr', async ({ cli, serve }) => {
  const server = await serve(startSessionMcp({ token: 'letmein' }));
  const { status, stdout, stderr } = await cli([
    'call',
    server.url,
    ...tool('slow', { steps: 2, stepMs: 1 }),
    '--header',
    'Authorization: Bearer letmein',
  ]).outcome();
  expect([status, JSON.parse(stdout)]).toEqual([0, textResult('slow done')]);
  expect(stderr).toMatch(/notifications\/progress · 2 \/ 2\ncompleted\n/);
  expect(server.received.at(-1).httpMethod).toBe('DELETE');
});

test('calls server-everything over stdio, with params from a file as PowerShell saves it', async ({
  cli,
}, testInfo) => {
  const file = testInfo.outputPath('params.json');
  writeFileSync(file, '\ufeff{"name":"echo","arguments":{"message":"é"}}\r\n', 'utf16le');
  const { status, stdout } = await cli([
    'call',
    'tools/call',
    `@${file}`,
    ...dashes(everythingStdio()),
  ]).outcome();
  expect([status, JSON.parse(stdout)]).toEqual([0, textResult('Echo: é')]);
});

test('leaves no process behind', async ({ cli }) => {
  const { stdout } = await cli(['call', ...tool('pid'), ...dashes(stdioMcp({ stubborn: true }))]).outcome();
  expect(Object.values(JSON.parse(JSON.parse(stdout).content[0].text)).map(isRunning)).toEqual([
    false,
    false,
  ]);
});

test('prints a large result whole and digit for digit, and keeps escapes off the terminal', async ({
  cli,
  serve,
}) => {
  const result = `{"n":9007199254740993,"text":"${'x'.repeat(3e6)}"}`;
  const big = ({ body }, res) =>
    res
      .setHeader('content-type', 'application/json')
      .end(`{"jsonrpc":"2.0","id":${body.id},"result":${result}}`);
  const server = await serve(
    startMock(mcpMock({ big, bad: (got, res) => sendError(res, got, 1, '\x1b]0;owned\x07') })),
  );
  expect((await cli(['call', server.url, 'big']).outcome()).stdout === `${result}\n`).toBe(true);
  expect(await cli(['call', server.url, 'bad']).outcome()).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('failed: \\u001b]0;owned\\u0007'),
  });
});

test('a tool’s error is printed, and exits 1', async ({ cli, serve }) => {
  const failure = { ...textResult('no stock'), isError: true };
  const server = await serve(
    startMock(mcpMock({ 'tools/call': (got, res) => sendResult(res, got, failure) })),
  );
  const { status, stdout } = await cli(['call', server.url, ...tool('probe')]).outcome();
  expect([status, JSON.parse(stdout)]).toEqual([1, failure]);
});

for (const [name, start] of Object.entries({
  'an input round': startModernMcp,
  'an elicitation': startSessionMcp,
})) {
  test(`${name} is printed and exits 1, unless a flag answers it`, async ({ cli, serve }) => {
    const { url } = await serve(start());
    const run = (...flags) => cli(['call', url, ...tool('confirm'), ...flags]).outcome();
    expect(await run()).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/Approve this step\?\n.*--answer/),
    });
    expect(await run('--answer', '{"value":"go"}')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('approved: go'),
    });
    expect(await run('--decline')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('not approved: decline'),
    });
  });
}

test('an agent’s task is followed to its end, and printed whole', async ({ cli, serve }) => {
  const [current, older] = [await serve(startA2aAgent()), await serve(startA2aV03Agent())];
  const message = JSON.stringify({
    message: { messageId: 'm1', role: 'ROLE_USER', parts: [{ text: 'slow 3 1' }] },
  });
  const { task } = JSON.parse(
    (await cli(['call', current.url, 'SendStreamingMessage', message]).outcome()).stdout,
  );
  expect([task.status.state, task.artifacts[0].parts.length]).toEqual(['TASK_STATE_COMPLETED', 3]);
  expect(await cli(['call', older.url, 'message', 'ask']).outcome()).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('May I go ahead?'),
  });
  expect(await cli(['call', older.url, 'message', 'ask', '--answer', '"fine"']).outcome()).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('approved: fine'),
  });
});

const INTERRUPTED = {
  'closes the stream in MCP 2026': [
    startModernMcp,
    tool('slow'),
    (server) => requestsFor(server, 'tools/call')[0].aborted,
  ],
  'sends notifications/cancelled before it': [
    startSessionMcp,
    tool('slow'),
    (server) => requestsFor(server, 'notifications/cancelled').length === 1,
  ],
  'sends tasks/cancel for an MCP task': [
    startModernMcp,
    tool('job', { steps: 100 }),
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

test('the demo’s servers answer on a real port, to the command and to a page', async ({ app, cli }) => {
  const demo = cli(['demo']);
  const [tools, agent] = [await demo.printed(/MCP server: (\S+)/), await demo.printed(/A2A agent:\s+(\S+)/)];
  expect(await cli(['call', tools, ...tool('price_tiers')]).outcome()).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('VLV-220'),
  });
  await app.connect(agent);
  await app.send();
  await app.expectState('working');
  await app.press('Cancel');
  await app.expectState('canceled');
});

test('every mistake gets one clear line and exit 2', async ({ cli, serve }, testInfo) => {
  const taken = new URL((await serve(startMock((_, res) => res.end()))).url).port;
  const nowhere = `${await unusedAddress()}/mcp`;
  const config = (name, text) => (writeFileSync(testInfo.outputPath(name), text), testInfo.outputPath(name));
  const mistakes = [
    [['--port', taken], 'already in use'],
    [['demo', '--port', taken], 'already in use'],
    [['tap', nowhere, '--listen', taken], 'already in use'],
    [['--port', 'abc'], 'A port is a number'],
    [['--', 'no-such-command-anywhere'], 'was not found'],
    [['tap', '--', 'no-such-command-anywhere'], 'was not found'],
    [['call', 'ping', '--', 'no-such-command-anywhere'], 'was not found'],
    [
      ['call', 'ping', '--', process.execPath, '-e', 'console.error("a\\nb"); process.exit(3)'],
      'exit code 3',
    ],
    [['call', 'ping', '--', process.execPath, 'absent.js'], 'exit code 1. (Error: Cannot find module'],
    [['--'], 'A command must follow'],
    [['tap'], 'Name either'],
    [['--config', testInfo.outputPath('absent.json')], 'cannot be read'],
    [['--config', config('cut.json', '{"mcpServers": {"a": ')], 'line 1'],
    [['--config', config('empty.json', '{}')], 'no servers'],
    [['--config', config('one.json', `{"mcpServers":{"a":{"url":"${nowhere}"}}}`), 'b'], 'no server “b”'],
    [['call', nowhere, 'ping', '{"a":1,}'], 'line 1, column 8'],
    [['call', nowhere, 'ping', '--answer', 'yes'], 'must be JSON'],
    [['call', nowhere, 'ping', '--header', 'nonsense'], 'no colon'],
    [['call', nowhere, 'ping', '--transport', 'pigeon'], 'No protocol fits'],
    [['call', nowhere], 'The method is missing'],
    [['call', nowhere, '{}'], 'The address or the method is missing'],
    [['call', nowhere, 'ping'], 'ECONNREFUSED'],
    [['cal'], 'neither a command nor an address'],
    [['--prot', '1'], 'unknown option'],
    [['-H', 'A: b', 'call', nowhere, 'ping'], 'go after “call”'],
    [['--', `${config('plain', '')}/x`], 'was not found'],
    [['absent.wirelens'], 'no such file'],
    [[config('notes.txt', 'hello')], 'cannot be opened'],
    [['call', nowhere, 'ping', '--save', testInfo.outputPath('absent/x')], 'cannot be written'],
  ];
  for (const [args, phrase] of mistakes) {
    const { status, stdout, stderr } = await cli(args).outcome();
    expect
      .soft({ args, status, stdout, lines: stderr.trimEnd().split('\n') })
      .toEqual({ args, status: 2, stdout: '', lines: [expect.stringContaining(phrase)] });
  }
});
