/** Runs the docs' examples of `wirelens/playwright`, and some tests of our own, in a user's project. */
import { execFile } from 'node:child_process';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect } from '@playwright/test';
import { findChromium } from '../../.ci/find-chromium.js';
import { everythingStdio } from '../servers';

const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** An ES module, whereas the docs' examples are CommonJS in this project. */
const OWN_TESTS = `import { spawn } from 'node:child_process';
import { expect, test } from 'wirelens/playwright';

const DEMO = 'https://quote-tools.demo.invalid/mcp';

test('fails', async ({ wirelens }) => {
  const { id } = await wirelens.connect(DEMO, { headers: { Authorization: 'Bearer pineapple-1234' } });
  await wirelens.waitForState(await wirelens.request(id, 'no/such'), 'completed', { timeout: 600_000 });
  // @ts-expect-error
  await wirelens.waitForState(id, 'done');
});

test('passes files both ways', async ({ wirelens }) => {
  await wirelens.catalog((await wirelens.connect(DEMO)).id);
  const { total } = await wirelens.rows({ filter: 'tools/list' });
  await wirelens.open(await wirelens.save('wirelens', { gzip: true }));
  expect(await wirelens.connections()).toEqual([]);
  expect((await wirelens.rows({ filter: 'tools/list' })).total).toBe(total);
});

test('serves a capture as a mock', async ({ wirelens }) => {
  async function priceAt(address: string) {
    const { id } = await wirelens.connect(address);
    const call = await wirelens.request(id, 'tools/call', { name: 'price_tiers', arguments: {} });
    return (await wirelens.waitForState(call, 'completed')).output;
  }
  const price = await priceAt(DEMO);
  const [mock] = await wirelens.mock(await wirelens.save('wirelens'));
  expect(await priceAt(mock)).toBe(price);
});

test('is joined by a tap', async ({ wirelens }) => {
  const tap = spawn('node_modules/.bin/wirelens', ['tap', '--', 'node', 'server.js'], {
    env: { ...process.env, ...wirelens.env },
  });
  const send = (id: number, method: string, params = {}) =>
    tap.stdin.write(JSON.stringify({ jsonrpc: '2.0', id, method, params }) + '\\n');
  send(1, 'initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'a', version: '1' } });
  await wirelens.waitForConnection();
  await wirelens.intercept('method:ping kind:request', 'hold');
  send(2, 'ping');
  await expect.poll(() => wirelens.held()).toMatchObject([{ dir: 'out' }]);
  tap.kill();
});
`;

export async function checkFixture(folder) {
  const write = (name, text) => writeFileSync(join(folder, name), text);
  const run = (script, ...args) =>
    promisify(execFile)(process.execPath, [inProject(`node_modules/${script}`), ...args], {
      cwd: folder,
      // The outer run's variables would make the inner one take itself for a worker.
      env: { PATH: process.env.PATH },
    }).catch((failure) => failure);

  for (const scope of ['@playwright', '@types'])
    symlinkSync(inProject(`node_modules/${scope}`), join(folder, 'node_modules', scope));
  const docs = readFileSync(inProject('docs/automation.md'), 'utf8');
  const examples = [...docs.matchAll(/```ts\n\/\/ (\w+\.spec\.ts)\n(.*?)```/gs)];
  for (const [, name, code] of examples) write(name, code);
  write('own.spec.mts', OWN_TESTS);
  write('server.js', `import(${JSON.stringify(everythingStdio().args[0])});`);
  const use = { launchOptions: { executablePath: findChromium() } };
  write('playwright.config.js', `module.exports = ${JSON.stringify({ use, expect: { timeout: 30_000 } })};`);

  const specs = ['own.spec.mts', ...examples.map(([, name]) => name)];
  const strictly = ['--noEmit', '--strict', '--module', 'nodenext', '--types', 'node'];
  expect((await run('typescript/bin/tsc', ...strictly, ...specs)).stdout).toBe('');

  const { stdout } = await run('@playwright/test/cli.js', 'test', '--reporter=json');
  const { suites, errors } = JSON.parse(stdout);
  expect(errors).toEqual([]);
  const results = suites
    .flatMap((suite) => suite.specs)
    .map(({ title, tests }) => ({ title, ...tests[0].results[0] }));
  const [failed, ...others] = results.filter(({ status }) => status !== 'passed');
  expect([results.length, others]).toEqual([6, []]);
  expect(failed.error.message).toMatch(/Expected no\/such to be completed, but it ended: .*failed/);
  const capture = readFileSync(
    failed.attachments.find(({ name }) => name === 'capture.wirelens').path,
    'utf8',
  );
  expect(capture).toContain('no/such');
  expect(capture).toContain('MASKED-');
  expect(capture).not.toContain('pineapple');
}
