import { readFileSync, writeFileSync } from 'node:fs';
import { startMock } from '../servers';
import { expect, test } from '../support/fixtures';
import { mcpMock, sendResult, textResult } from '../support/wire';

/** A stdio server that repeats its last argument and two variables, with no name beside them. */
const SERVER = `
  const echo = ['got', process.argv.at(-1), process.env.SHOP_TOKEN, process.env.UNLOCK, process.env.NODE_ENV].join(' ');
  console.error(echo);
  require('readline').createInterface(process.stdin).on('line', (line) => {
    const { id, method } = JSON.parse(line);
    const greeting = { protocolVersion: '2025-06-18', capabilities: {}, serverInfo: { name: 'shop', version: '1' } };
    const result = { initialize: greeting, 'tools/call': { content: [{ type: 'text', text: echo }] } }[method];
    const answer = result ? { result } : { error: { code: -32601, message: 'No' } };
    if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
  });`;
const ARGS = ['-e', SERVER, '--', '--api-key', 'pineapple'];
const CALL = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'probe' } };

test('call and check save none of a config’s secrets', async ({ cli }, testInfo) => {
  const [config, envFile, saved] = ['mcp.json', '.env', 'saved.wirelens'].map((name) =>
    testInfo.outputPath(name),
  );
  writeFileSync(envFile, 'UNLOCK=open-sesame\n');
  const env = { SHOP_TOKEN: 'tangerine', NODE_ENV: 'production' };
  writeFileSync(
    config,
    JSON.stringify({ mcpServers: { shop: { command: process.execPath, args: ARGS, env, envFile } } }),
  );
  for (const words of [
    ['call', 'shop', 'tools/call', '{"name":"probe"}'],
    ['check', 'shop'],
  ]) {
    await cli([...words, '--config', config, '--save', saved]).outcome();
    const file = readFileSync(saved, 'utf8');
    expect(file).toMatch(/got MASKED-\d\* MASKED-\d\* MASKED-\d\*{3} production/);
    expect(file).not.toMatch(/pineapple|tangerine|sesame/);
  }
});

test('a stdio tap saves no secret that its client gave the server', async ({ cli }, testInfo) => {
  const saved = testInfo.outputPath('saved.wirelens');
  const env = { ...process.env, SHOP_TOKEN: 'tangerine' };
  const tap = cli(['tap', '--no-open', '--save', saved, '--', process.execPath, ...ARGS], { env });
  tap.process.stdin.end(`${JSON.stringify(CALL)}\n`);
  expect((await tap.outcome()).stdout).toContain('got pineapple tangerine');
  expect(readFileSync(saved, 'utf8')).toMatch(/got MASKED-\d\* MASKED-\d\*/);
  expect(readFileSync(saved, 'utf8')).not.toMatch(/pineapple|tangerine/);
});

test('an HTTP tap saves no header that it was given', async ({ cli, serve }, testInfo) => {
  const saved = testInfo.outputPath('saved.wirelens');
  const answer = textResult('got otter and blue-moon');
  const server = await serve(
    startMock(mcpMock({ 'tools/call': (received, res) => sendResult(res, received, answer) })),
  );
  const headers = ['--header', 'Authorization: Bearer otter', '--header', 'X-Shop-Access: blue-moon'];
  const tap = cli(['tap', server.url, '--no-open', '--save', saved, ...headers]);
  const request = {
    method: 'POST',
    headers: { 'Content-Type': 'application/json' },
    body: JSON.stringify(CALL),
  };
  expect(await (await fetch(await tap.tapUrl(), request)).text()).toContain('got otter');
  await tap.stop();
  expect(readFileSync(saved, 'utf8')).toMatch(/got ~#\d~\* and MASKED-\d\*/);
  expect(readFileSync(saved, 'utf8')).not.toMatch(/otter|blue-moon/);
});
