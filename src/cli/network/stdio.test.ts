import { expect, it, onTestFinished, vi } from 'vitest';
import { connectedToProcess } from '../../../e2e/support/in-process/engine';
import { stopChildren } from './child';
import { sendStdio } from './stdio';

/** A server whose one tool runs `onCall`. */
const server = (onCall) => ({
  command: process.execPath,
  args: [
    '-e',
    `require('readline').createInterface(process.stdin).on('line', (line) => {
      const { id, method } = JSON.parse(line);
      const say = (answer) => console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
      if (method === 'initialize')
        say({ result: { protocolVersion: '2025-06-18', capabilities: {}, serverInfo: { name: 'shop', version: '1' } } });
      else if (method === 'tools/call') { ${onCall} }
      else if (id !== undefined) say({ error: { code: -32601, message: 'No' } });
    });`,
  ],
});

function inherit(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

it('hands on an inherited secret only once the process has repeated it', async () => {
  inherit({ SHOP_TOKEN: 'tangerine', OTHER_TOKEN: 'gooseberry' });
  onTestFinished(stopChildren);
  const script = `const word = process.env.SHOP_TOKEN; process.stdout.write(word.slice(0, 4)); process.stdin.once('data', () => process.stdout.write(word.slice(4)))`;
  const response = await sendStdio(
    { command: process.execPath, args: ['-e', script] },
    new AbortController().signal,
  );
  expect([response.head.secrets, (await response.read()).secrets]).toEqual([[], undefined]);
  response.write(Buffer.from('\n'));
  expect((await response.read()).secrets).toEqual([['tangerine', 'SHOP_TOKEN']]);
});

it('masks an inherited secret that the process repeats without its name', async () => {
  inherit({ SHOP_TOKEN: 'tangerine' });
  const { run, until, engine } = await connectedToProcess(
    server(`say({ result: { content: [{ type: 'text', text: 'got ' + process.env.SHOP_TOKEN }] } })`),
  );
  await until(await run('probe'), { output: 'got tangerine' });
  expect(await new Response(await engine.exported({ format: 'wirelens' })).text()).toContain('got MASKED-1*');
});

it('gives up a process that has closed its stdin, and leaves no call waiting', async () => {
  const { run, until, view } = await connectedToProcess(
    server(
      `process.stdin.destroy(); require('fs').closeSync(0); setInterval(() => {}, 1000); say({ result: { content: [] } })`,
    ),
  );
  await until(await run('probe'), { state: 'completed' });
  await until(await run('probe'), { state: expect.stringMatching(/failed|unknown/) });
  expect(view().diagnosis.cause).toContain('its stdin closed');
});
