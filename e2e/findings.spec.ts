import { readFileSync } from 'node:fs';
import { GUARDS, startFront, startMock, startModernMcp, startSessionMcp, USERS } from './servers';
import { expect, test } from './support/fixtures';
import { untilStored } from './support/storage';
import { answering, mcpMock } from './support/wire';

const overview = (page, name) => page.getByRole('tablist', { name: 'Overview' }).getByRole('tab', { name });

test('lists a finding with its repeats, underlines its place, and mutes it for good', async ({
  app,
  page,
  serve,
}) => {
  const tools = ['a', 'b'].map((name) => ({ name, title: null, inputSchema: { type: 'object' } }));
  await app.connect(`${(await serve(startMock(mcpMock({ 'tools/list': answering({ tools }) })))).url}/mcp`);
  await overview(page, 'Findings').click();
  const finding = page
    .getByRole('list', { name: 'Found' })
    .getByRole('listitem')
    .filter({ hasText: 'mcp-tool-shape' });
  await expect(finding).toContainText(/server’s error.*result\.tools\[0]\.title.*2 times/);
  await expect(finding.getByRole('link', { name: 'Specification' })).toHaveAttribute(
    'href',
    /modelcontextprotocol\.io/,
  );

  await finding.getByRole('button', { name: 'Show the row' }).click();
  const underlined = app.detail.locator('.view-line [class*="_error_"]');
  await expect(underlined.first()).toHaveText('"title"');
  await expect(underlined.first()).toHaveCSS('text-decoration-style', 'wavy');
  await expect(app.timeline.getByRole('img', { name: '2 findings' })).toBeVisible();

  await finding.getByRole('button', { name: 'Mute' }).click();
  await expect(underlined).toHaveCount(0);
  expect(await page.evaluate(() => window.wirelens.report('text'))).toContain('(muted: 1 error)');
  await expect(page.getByRole('region', { name: 'Findings' })).toContainText(
    'Every rule that was broken is muted.',
  );
  await untilStored(page, 'muted rule mcp-tool-shape');
  await untilStored(page, 'inputSchema');
  await page.reload();
  await overview(page, 'Findings').click();
  await expect(app.timeline.getByRole('img', { name: '2 findings' })).toBeHidden();
  await app.button('Unmute mcp-tool-shape').click();
  await expect(finding).toBeVisible();
});

test('audits through the companion: probes first, then verdicts that link to rows, and Markdown', async ({
  companion,
  ui,
  page,
  serve,
}) => {
  const server = await serve(startSessionMcp());
  const front = await serve(startFront({ replicas: [server.url], guard: GUARDS.anyUser() }));
  await companion();
  await page.getByLabel('Bearer token').fill(USERS.first.replace('Bearer ', ''));
  await ui.connect(front.url);
  await overview(page, 'Audit').click();
  await page.getByRole('textbox', { name: 'A second user’s credential' }).fill(USERS.second);
  await expect(page.getByRole('list', { name: 'Probes' })).toContainText(/second credential.*Origin/);
  expect(await ui.rows('wirelens-audit')).toEqual([]);

  await ui.button('Run the audit').click();
  const verdict = page.getByRole('region', { name: 'Verdict' });
  await expect(verdict).toContainText('Your session was served to the second user.');
  await expect(verdict.getByRole('heading')).toHaveText('needs sticky routing');
  await page
    .getByRole('row', { name: /^Security surface/ })
    .getByRole('button')
    .nth(2)
    .click();
  await expect(ui.timeline.getByRole('row', { selected: true })).toContainText(
    'audit: our session, as the second user',
  );
  await expect(page.getByRole('region', { name: 'Migration' })).toContainText('explicit handle');

  const [file] = await Promise.all([page.waitForEvent('download'), ui.button('Export as Markdown').click()]);
  const markdown = readFileSync(await file.path(), 'utf8');
  expect(markdown).toContain('**error audit-session-not-bound**');
  expect(markdown).toBe(`${await page.evaluate(() => window.wirelens.report('markdown'))}\n`);
  await untilStored(page, '"type":"audit"');
  await page.reload();
  await overview(page, 'Audit').click();
  await expect(verdict).toContainText('Your session was served to the second user.');
});

test('a page by itself audits what it can, and says what it cannot see', async ({ app, page, serve }) => {
  await app.connect((await serve(startModernMcp())).url);
  const report = await page.evaluate(async () => {
    await window.wirelens.audit((await window.wirelens.connections())[0].id);
    return JSON.parse(await window.wirelens.report('json'));
  });
  expect(report.servers[0].routing).toMatchObject({ answer: 'round-robin is safe', basis: 'inferred' });
  expect(report.servers[0].questions.slice(-2)).toMatchObject([
    { topic: 'origin', basis: 'not observable' },
    { topic: 'cors', basis: 'not observable' },
  ]);
  expect(report.findings.filter(({ level }) => level === 'error')).toEqual([]);
});

test('the demo is audited, and breaks no rule', async ({ app, page }) => {
  await app.button('Try the demo').click();
  await expect(app.composer).toBeVisible();
  await overview(page, 'Audit').click();
  await app.button('Run the audit').click();
  await expect(app.button('Audit again…')).toBeVisible();
  await expect(page.getByRole('region', { name: 'Verdict' }).getByRole('heading')).toHaveText(
    'round-robin is safe',
  );
  expect(
    (await page.evaluate(() => window.wirelens.findings())).filter(({ level }) => level !== 'note'),
  ).toEqual([]);
});
