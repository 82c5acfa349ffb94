import { expect, it } from 'vitest';
import {
  connectedToMock,
  connectedToProcess,
  startEngine,
} from '../../../../../e2e/support/in-process/engine';
import { random } from '../../../../../e2e/support/masking/secret-corpus';
import { answering, mcpMock, sendResult, textResult } from '../../../../../e2e/support/wire';
import { readRecording } from '../../../formats/read-recording';

const FORMATS = ['wirelens', 'har', 'otlp'];
const exported = async (engine, format, more) =>
  new Response(await engine.exported({ format, ...more })).text();

/** Calls a tool that answers with a text made from the request. */
async function called(answer, options, args = {}) {
  const mock = mcpMock({
    'tools/call': (received, res) => sendResult(res, received, textResult(answer(received))),
  });
  const { engine, connection, shown } = await connectedToMock(mock, options);
  await engine.request(connection, 'tools/call', JSON.stringify({ name: 'probe', arguments: args }));
  await expect.poll(() => engine.operations()[0].state).toBe('completed');
  const rows = await shown('method:tools/call');
  return { engine, request: rows[0].row, response: rows.at(-1).row };
}

it.each([
  ['Authorization', 'Bearer my-secret-token', 'my-secret-token'],
  ['X-Api-Key', 'otter', 'otter'],
  ['X-Api-Key', 'q7z', 'q7z'],
  ['X-Shop-Access', 'blue moon 77', 'blue moon 77'],
  ['Cookie', 'sid=a7c1', 'a7c1'],
  ['Authorization', `Basic ${btoa('ann:walnut')}`, 'walnut'],
])('masks the echo of %s: %s in every file and in the diagram', async (name, value, secret) => {
  const { engine } = await called(() => `So ${secret} it is.`, { headers: [[name, value]] });
  for (const format of FORMATS) expect(await exported(engine, format)).not.toContain(secret);
  expect(await exported(engine, 'wirelens')).toMatch(/So (MASKED-\d|~#\d?~)\** it is/);
  expect(await engine.mermaid('')).not.toContain(secret);
});

it.each(['text', 'result', 'tools', 'call', 'json', '2.0', 'name', 'http'])(
  'leaves the protocol its own word when the token is “%s”',
  async (token) => {
    const headers = [['Authorization', `Bearer ${token}`]];
    const { engine } = await called(() => `You sent ${token} to me.`, { headers });
    const file = await exported(engine, 'wirelens');
    expect(file).not.toContain(`You sent ${token}`);
    const copy = startEngine().engine;
    await copy.load(await readRecording(new Response(file).body));
    expect(copy.operations().map(({ state }) => state)).toEqual(['completed']);
    expect(copy.findings().map(({ rule }) => rule)).toEqual(engine.findings().map(({ rule }) => rule));
  },
);

it('masks what a process was given in its arguments and its environment, and not its settings', async () => {
  const script = `
    console.error('given', process.argv.slice(1).map((word) => word.split('=').at(-1)).filter((word) => word[0] !== '-').join(' '));
    console.error('has', ['SHOP_TOKEN', 'UNLOCK', 'NODE_ENV', 'PORT'].map((name) => process.env[name]).join(' '));
    require('readline').createInterface(process.stdin).on('line', (line) => {
      const { id, method } = JSON.parse(line);
      const result = { protocolVersion: '2025-06-18', capabilities: {}, serverInfo: { name: 'shop', version: '1' } };
      const answer = method === 'initialize' ? { result } : { error: { code: -32601, message: 'No' } };
      if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
    });`;
  const { engine } = await connectedToProcess({
    command: process.execPath,
    args: ['-e', script, '--', '--api-key', 'pineapple', '--token=gooseberry', '--region', 'north'],
    env: { SHOP_TOKEN: 'tangerine', UNLOCK: 'open-sesame', NODE_ENV: 'production', PORT: '3000' },
  });
  await expect
    .poll(() => exported(engine, 'wirelens'))
    .toMatch(/has MASKED-\d\* MASKED-\d\*{3} production 3000/);
  expect(await exported(engine, 'wirelens')).toMatch(/given MASKED-\d\* MASKED-\d\*\* north/);
  for (const format of FORMATS)
    expect(await exported(engine, format)).not.toMatch(/pineapple|gooseberry|tangerine|sesame/);
});

it.each(['curl', 'fetch'])('masks the body of a copy as %s, and names what it left out', async (language) => {
  const options = { headers: [['Authorization', 'Bearer my-secret-token']], path: '?code=US&key=name' };
  const args = { password: 'hunter2', note: 'use my-secret-token', city: 'Oslo' };
  const { engine, request } = await called(() => 'done', options, args);
  const snippet = await engine.snippet(request, language, false);
  expect(snippet).not.toMatch(/hunter2|my-secret-token/);
  expect(snippet).toMatch(/\?code=US&key=name.*Oslo/s);
  expect((await engine.maskedCopy(request, language)).leftOut).toEqual(['Authorization', 'password']);
  expect(await engine.snippet(request, language, true)).toContain('hunter2');
});

it('masks a copied payload for a secret that only another row names', async () => {
  const { engine, response } = await called(() => 'Wrong: hunter2', {}, { password: 'hunter2' });
  expect(await engine.maskedCopy(response, 'payload')).toEqual({
    text: expect.stringContaining('Wrong: MASKED-1'),
    leftOut: ['password'],
  });
});

it('lists what looks secret but is left, until it is masked too', async () => {
  const value = random(32);
  const { engine } = await called(
    () => `Write down ${value}`,
    {},
    { password: 'hunter2', orderId: random(32) },
  );
  expect(await engine.masked({})).toEqual({
    blanked: 0,
    masked: [{ standIn: 'MASKED-1', name: 'password', count: 1 }],
    suspects: [{ value, context: expect.stringMatching(/Write down $/), count: 1 }],
  });
  expect((await engine.masked({ values: [value] })).suspects).toEqual([]);
});

it('masks a value at the start of a long capture, though only its end names it', async () => {
  const value = random(24);
  const texts = [`So ${value} it is. ${'and so on '.repeat(500_000)}`, `{"api_key":"${value}"}`];
  const mock = mcpMock({
    'tools/call': (received, res) => sendResult(res, received, textResult(texts.shift())),
  });
  const { engine, run, until } = await connectedToMock(mock);
  while (texts.length > 0) await until(await run(), { state: 'completed' });
  expect((await exported(engine, 'wirelens')).includes(value)).toBe(false);
});

it('does not suspect an ETag', async () => {
  const handler = mcpMock({ 'tools/call': answering(textResult('done')) });
  const { engine } = await connectedToMock((received, res) =>
    handler(received, res.setHeader('ETag', `W/"1bd-${random(27)}"`)),
  );
  expect((await engine.masked({})).suspects).toEqual([]);
});

it('refuses an export of no rows', async () => {
  const { engine } = await called(() => 'done');
  for (const format of FORMATS)
    await expect(exported(engine, format, { filter: 'nowhere' })).rejects.toThrow(
      'No row matches the filter',
    );
});
