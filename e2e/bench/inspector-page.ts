import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { unassignedPort } from '../servers/http/listen';
import { bench, expect } from './bench';
import { INSPECTOR, inspectorEnvironment } from './peers';

/** Starts MCP Inspector's page, with the server at `address` as the only one that it lists. */
export async function startInspector(address: string) {
  const child = spawn(INSPECTOR, ['--web', '--transport', 'http', '--server-url', address], {
    env: {
      ...inspectorEnvironment(bench.info().outputPath('inspector')),
      CLIENT_PORT: String(await unassignedPort()),
    },
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const exited = once(child, 'exit');
  let printed = '';
  child.stdout.on('data', (text) => (printed += text));
  const pageUrl = () => /http:\S+TOKEN=\w+(?=\s)/.exec(printed)?.[0];
  await expect.poll(pageUrl).toBeDefined();
  return { url: pageUrl(), close: () => (child.kill(), exited) };
}

/** Connects, and opens a tool's form. */
export async function openToolInInspector(page, tool: string) {
  await page.getByRole('switch', { name: 'Connect or disconnect' }).click({ force: true });
  await page.getByText('Tools', { exact: true }).click();
  await page.getByRole('button', { name: tool }).first().click();
}
