import { readFileSync, writeFileSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { stdioMcp } from '../servers';
import { expect, test } from '../support/fixtures';
import { add } from './official-client';

test('the official client starts a wrapped server with an empty PATH and no companion', async ({
  cli,
}, info) => {
  const config = info.outputPath('claude_desktop_config.json');
  writeFileSync(config, JSON.stringify({ mcpServers: { sums: { ...stdioMcp(), command: 'node' } } }));
  const env = { ...process.env, WIRELENS_HOME: info.outputPath('home') };
  expect(await cli(['wrap', config, '--write'], { env }).ended).toBe(0);

  const { sums } = JSON.parse(readFileSync(config, 'utf8')).mcpServers;
  const transport = new StdioClientTransport({ ...sums, env: { PATH: '' }, cwd: '/', stderr: 'pipe' });
  let stderr = '';
  transport.stderr.on('data', (text) => (stderr += text));
  const client = new Client({ name: 'someone-else', version: '1' });
  await client.connect(transport);
  expect(await add(client, 777_000, 1).finally(() => client.close())).toContain('777001');
  expect(stderr).toContain('Wirelens is at');
});
