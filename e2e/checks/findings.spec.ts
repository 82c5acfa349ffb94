import { startMock } from '../servers';
import { expect, test } from '../support/fixtures';
import { untilKept, untilStored } from '../support/storage';
import { answering, mcpMock } from '../support/wire';

const inputSchema = { type: 'object' };
const MALFORMED_TOOLS = [
  { name: 'nulls', description: 'Has nulls.', inputSchema, title: null, annotations: null },
  { name: 'bent', description: 'Is bent.', inputSchema, outputSchema: 'yes' },
];

test('a finding is shown at its place, and can be muted for good', async ({ app, page, serve, site }) => {
  const server = await serve(startMock(mcpMock({ 'tools/list': answering({ tools: MALFORMED_TOOLS }) })));
  await app.connectByScript(`${server.url}/mcp`);
  const badge = app.timeline.getByRole('img', { name: '3 findings' });
  const underlined = app.detail.locator('.view-line [class*="_error_"]');
  const finding = page
    .getByRole('list', { name: 'Found' })
    .getByRole('listitem')
    .filter({ hasText: 'mcp-tool-shape' });

  await test.step('malformed tools are all listed, with findings by JSON path', async () => {
    await app.pick('bent');
    await badge.click();
    for (const path of ['tools[0].title', 'tools[0].annotations', 'tools[1].outputSchema'])
      await expect(app.detail).toContainText(path);
    expect(await page.evaluate(() => window.wirelens.findings())).toMatchObject([
      { rule: 'mcp-tool-shape', count: 3 },
    ]);
  });

  await test.step('the list counts its repeats, and leads to its place', async () => {
    await app.timeline.press('Home');
    await expect(underlined).toHaveCount(0);
    await app.showOverview('Findings');
    await expect(finding).toContainText(/server error.*result\.tools\[0]\.title.*3 times/);
    await expect(finding.getByRole('link', { name: 'Specification' })).toHaveAttribute(
      'href',
      /modelcontextprotocol\.io/,
    );
    await finding.getByRole('button', { name: 'Show the row' }).click();
    await expect(underlined.first()).toHaveText('"title"');
    await expect(underlined.first()).toHaveCSS('text-decoration-style', 'wavy');
  });

  await test.step('muting hides it everywhere', async () => {
    await finding.getByRole('button', { name: 'Mute' }).click();
    await expect(underlined).toHaveCount(0);
    expect(await page.evaluate(() => window.wirelens.report('text'))).toContain('(muted: 1 error)');
    await expect(page.getByRole('region', { name: 'Findings' })).toContainText('All findings are muted');
  });

  await test.step('it stays muted after a reload, until it is unmuted', async () => {
    await untilStored(page, 'muted rule mcp-tool-shape');
    await untilKept(page);
    site.options.withholdsMonaco = true;
    await page.reload();
    await app.showOverview('Findings');
    const unmute = app.button('Unmute mcp-tool-shape');
    await expect(unmute).toBeVisible();
    await expect(badge).toBeHidden();
    await unmute.click();
    await expect(finding).toBeVisible();
  });
});
