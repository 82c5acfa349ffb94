import { request } from 'node:http';
import { Readable } from 'node:stream';
import { expect, it, onTestFinished, vi } from 'vitest';
import { startA2aAgent, startModernMcp } from '../../../e2e/servers';
import { scratchFolder, wirelens } from '../../../e2e/support/in-process/command';
import { serve, startEngine } from '../../../e2e/support/in-process/engine';
import { fileOf, mockOf } from '../../../e2e/support/in-process/mock';

const rpc = (id, members) => `{"jsonrpc":"2.0","id":${id},${members}}`;
const call = (id, args, name = 'pay') =>
  rpc(id, `"method":"tools/call","params":{"name":"${name}","arguments":${args}}`);
const says = (id, text) => rpc(id, `"result":{"content":[],"structuredContent":${text}}`);

/** Plays a log of JSON-RPC lines over stdio, and returns the lines that come back. */
async function overStdio(log, ...input) {
  const stdin = vi
    .spyOn(process, 'stdin', 'get')
    .mockReturnValue(Readable.from([Buffer.from(input.join('\n'))]));
  onTestFinished(() => stdin.mockRestore());
  const { status, stdout, stderr } = await wirelens(
    'mock',
    scratchFolder().write('log.jsonl', log.join('\n')),
    '--stdio',
  );
  expect(status).toBe(0);
  return { lines: stdout.trimEnd().split('\n').sort(), stderr };
}

it('answers repeated calls in order, under the live ids, and keeps every digit', async () => {
  const args = '{"to":9007199254740993,"sum":1.50}';
  const log = [
    call(1, args),
    says(1, '{"left":8.50}'),
    call(2, args),
    says(2, '{"left":12345678901234567890}'),
  ];
  const respelled = '{"sum":15e-1,"to":9007199254740993}';
  const { lines, stderr } = await overStdio(
    log,
    ...['"a"', '"b"', '"c"'].map((id) => call(id, respelled)),
    call('"d"', '{"to":9007199254740992,"sum":1.5}'),
    call('"e"', args, 'pya'),
    rpc('"f"', '"method":"prompts/list"'),
    '{"cut',
  );
  expect(lines).toEqual([
    says('"a"', '{"left":8.50}'),
    says('"b"', '{"left":12345678901234567890}'),
    says('"c"', '{"left":12345678901234567890}'),
    expect.stringMatching(
      /"d".*-32602.*differs: arguments.to is 9007199254740992, but was 9007199254740993\./,
    ),
    expect.stringMatching(/"e".*-32602.*nearest recorded call is tools\/call pay .*its name is not the same/),
    expect.stringMatching(/"f".*-32601/),
    expect.stringMatching(/"id":null.*-32700/),
  ]);
  expect(stderr.match(/^Not in the recording/gm)).toHaveLength(3);
});

it('takes any value for a masked secret, but not for the text around it, and never prints one', async () => {
  const log = [
    call(1, '{"password":"MASKED-1****","url":"https://a.test/?key=MASKED-2**&page=1"}'),
    says(1, '{}'),
    call(2, '{"glob":"*"}'),
    says(2, '{}'),
    call(3, '{"password":"hunter-recorded"}', 'login'),
    says(3, '{}'),
  ];
  const { lines, stderr } = await overStdio(
    log,
    call(1, '{"password":"hunter2","url":"https://a.test/?key=hunter3&page=1"}'),
    call(2, '{"password":"hunter2","url":"https://a.test/?key=hunter3&page=2"}'),
    call(3, '{"glob":"*.ts","password":"hunter2"}'),
    call(4, '{"glob":"*.ts"}'),
    call(5, '{"password":"hunter-live"}', 'login'),
  );
  expect(lines.map((line) => JSON.parse(line).error?.code)).toEqual([undefined, ...Array(4).fill(-32602)]);
  expect(stderr).toContain('This one differs: arguments.url differs outside its masked secret.');
  expect(stderr).not.toContain('hunter');
});

it('serves several servers under their recorded paths, behind the guards', async () => {
  const app = startEngine();
  for (const start of [startModernMcp, startA2aAgent, startModernMcp])
    await app.connect((await serve(start())).url);
  const file = await fileOf(app.engine);
  const [first, agent, second] = (await mockOf(file)).addresses;
  expect(first).toBe(`${agent}/mcp`);
  expect(second).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/mcp$/);
  expect(second).not.toBe(first);

  const card = `${agent}/.well-known/agent-card.json`;
  const statusWith = (headers) =>
    new Promise((resolve) =>
      request(card, { headers }, (response) => resolve(response.resume().statusCode)).end(),
    );
  const tried = [
    { Origin: 'http://localhost:5173' },
    { Origin: 'https://other.example' },
    { Host: 'other.example' },
  ];
  expect(await Promise.all(tried.map(statusWith))).toEqual([200, 403, 403]);
  expect(await (await fetch(`${agent}/elsewhere`)).text()).toContain(`Use ${first} or ${agent}.`);

  const { write } = scratchFolder();
  const refusal = (text) => ({ status: 2, stdout: '', stderr: expect.stringContaining(text) });
  const path = write('three.wirelens', file);
  expect(await wirelens('mock', path, '--stdio')).toEqual(refusal('Choose with --server'));
  expect(await wirelens('mock', path, '--server', 'shop')).toEqual(refusal('It has “modern-test-server”'));
  expect(await wirelens('mock', write('asked.jsonl', call(1, '{}')))).toEqual(refusal('nothing to mock'));
});
