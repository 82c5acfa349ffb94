/** The page once its companion has gone. */
import { readdirSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { stdioMcp } from '../servers';
import { BIN, dashes } from '../support/cli';
import { expect, test } from '../support/fixtures';
import { SITE_FOLDER } from '../support/site';

test('says that the tap has ended when its client leaves, and stays whole', async ({ ui, page }) => {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [BIN, 'tap', '--port', '0', ...dashes(stdioMcp())],
    stderr: 'pipe',
  });
  let stderr = '';
  transport.stderr.on('data', (text) => (stderr += text));
  const client = new Client({ name: 'someone-else', version: '1' });
  await client.connect(transport);
  try {
    await client.callTool({ name: 'add', arguments: { a: 4000, b: 44 } });
    await ui.open(/Wirelens is at (\S+)/.exec(stderr)[1]);
    await expect(ui.card).toContainText('4044');
  } finally {
    await client.close();
  }

  await expect(ui.button('Companion: stopped')).toBeVisible();
  await expect(ui.notice('The tap has ended')).toBeVisible();
  await expect(ui.row('the tap has ended')).toContainText('Its rows stay.');
  for (const format of ['wirelens', 'har', 'otlp']) expect(await ui.exported(format)).toContain('tools/call');
  await ui.row('4044').click();
  await expect(ui.detail.locator('[data-editor=monaco]')).toBeVisible();
  await page.getByRole('tab', { name: 'Sequence' }).click();
  await expect(page.getByRole('tabpanel', { name: 'Sequence' })).toContainText('tools/call');
  await expect(ui.notice('could not be loaded')).toBeHidden();
});

test('every asset outlasts a companion that stops as soon as it has paired', async ({ ui, page, cli }) => {
  const companion = cli(['--port', '0']);
  const url = await companion.pageUrl();
  await Promise.all([page.waitForResponse('**/assets/'), page.goto(url)]);
  await companion.stop();
  const paths = readdirSync(`${SITE_FOLDER}/assets`).map((name) => `/assets/${name}`);
  const missing = (all) =>
    Promise.all(
      all.map((path) =>
        fetch(path).then(
          ({ ok }) => (ok ? [] : path),
          () => path,
        ),
      ),
    );
  for (const scope of [page, page.workers()[0]])
    expect((await scope.evaluate(missing, paths)).flat()).toEqual([]);
  await ui.button('Try the demo').click();
  await expect(ui.connections).toContainText('MCP');
});
