import { readFileSync, writeFileSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { startMock, stdioMcp } from '../servers';
import { expect, test } from '../support/fixtures';
import { add } from './official-client';

test('the official client starts a wrapped server with an empty PATH and no companion, and its spans arrive', async ({
  cli,
  serve,
}, info) => {
  const config = info.outputPath('claude_desktop_config.json');
  const NODE_OPTIONS = '--import data:text/javascript,console.error(`preloaded:${process.argv[2]==`tap`}`)';
  const entry = { ...stdioMcp(), command: 'node', env: { ...stdioMcp().env, NODE_OPTIONS } };
  writeFileSync(config, JSON.stringify({ mcpServers: { sums: entry } }));
  const env = { ...process.env, WIRELENS_HOME: info.outputPath('home') };
  expect(await cli(['wrap', config, '--write'], { env }).ended).toBe(0);

  const { sums } = JSON.parse(readFileSync(config, 'utf8')).mcpServers;
  const paths = [];
  const collector = await serve(startMock((request, response) => (paths.push(request.path), response.end())));
  sums.args.splice(sums.args.indexOf('--'), 0, '--otlp', new URL(collector.url).origin);
  const transport = new StdioClientTransport({
    ...sums,
    env: { ...sums.env, PATH: '' },
    cwd: '/',
    stderr: 'pipe',
  });
  let stderr = '';
  transport.stderr.on('data', (text) => (stderr += text));
  const client = new Client({ name: 'someone-else', version: '1' });
  await client.connect(transport);
  try {
    expect(await add(client, 777_000, 1)).toContain('777001');
    await expect.poll(() => stderr).toContain('Wirelens is at');
    expect(stderr.match(/preloaded:\w+/g)).toEqual(['preloaded:false']);
    await expect.poll(() => paths).toContain('/v1/traces');
  } finally {
    await client.close();
  }
});
