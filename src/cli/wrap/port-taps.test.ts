import { readFileSync } from 'node:fs';
import { Client, SSEClientTransport, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { expect, it, onTestFinished, vi } from 'vitest';
import { startSessionMcp, startSseMcp } from '../../../e2e/servers';
import { scratchFolder, wirelens } from '../../../e2e/support/in-process/command';
import { serve } from '../../../e2e/support/in-process/engine';
import { Companion } from '../companion/companion';
import { Dialer } from '../network/dial/dialer';
import { PortTaps } from './port-taps';

async function addThrough(Transport, url) {
  const client = new Client({ name: 'someone-else', version: '1' });
  await client.connect(new Transport(new URL(url)));
  const call = client.callTool({ name: 'add', arguments: { a: 2, b: 3 } });
  return (await call.finally(() => client.close())).structuredContent;
}

async function startCompanion() {
  const { taps } = new Companion();
  const ports = new PortTaps(taps, new Dialer(), 10);
  onTestFinished(() => ports.stop());
  await ports.follow({ isWaiting: false });
  return { taps, ports };
}

it('has a running companion serve the ports of wrap --http, and the next one after it, until unwrap', async () => {
  const scratch = scratchFolder();
  vi.stubEnv('WIRELENS_HOME', scratch.path('home'));
  onTestFinished(() => void vi.unstubAllEnvs());
  const [shop, older] = [
    await serve(startSessionMcp()),
    await serve(startSseMcp({ absoluteEndpoint: true })),
  ];
  const config = scratch.write(
    '.mcp.json',
    JSON.stringify({ mcpServers: { shop: { url: shop.url }, older: { url: older.url } } }),
  );
  const first = await startCompanion();

  await wirelens('wrap', config, '--write', '--http');
  const wrapped = JSON.parse(readFileSync(config, 'utf8')).mcpServers;
  await expect.poll(() => addThrough(StreamableHTTPClientTransport, wrapped.shop.url)).toEqual({ sum: 5 });
  expect(first.taps.listings).toMatchObject([{ name: 'shop', caller: 'Claude Code', address: shop.url }]);

  const second = await startCompanion();
  first.ports.stop();
  await expect.poll(() => addThrough(SSEClientTransport, wrapped.older.url)).toEqual({ sum: 5 });

  await wirelens('unwrap', config, '--write');
  await expect.poll(() => second.taps.listings).toMatchObject([{ name: 'older', isRunning: false }]);
  await expect(fetch(wrapped.older.url)).rejects.toThrow('fetch failed');
});
