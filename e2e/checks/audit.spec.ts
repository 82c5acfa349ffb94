import { readFileSync } from 'node:fs';
import { GUARDS, startFront, startSessionMcp, USERS } from '../servers';
import { expect, test } from '../support/fixtures';
import { untilKept, untilStored } from '../support/storage';

test.use({ withoutMonaco: true });

test('audits through the companion: probes first, then verdicts that link to rows, and Markdown', async ({
  companion,
  ui,
  page,
  serve,
}) => {
  const server = await serve(startSessionMcp());
  const front = await serve(startFront({ replicas: [server.url], guard: GUARDS.anyUser() }));
  await companion();
  await ui.connectByScript(front.url, { headers: { Authorization: USERS.first } });
  await ui.showOverview('Audit');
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
  await expect(ui.selectedRow).toContainText('audit: our session, as the second user');
  await expect(page.getByRole('region', { name: 'Migration' })).toContainText('explicit handle');

  const [file] = await Promise.all([page.waitForEvent('download'), ui.button('Export as Markdown').click()]);
  const markdown = readFileSync(await file.path(), 'utf8');
  expect(markdown).toContain('**error audit-session-not-bound**');
  expect(markdown).toBe(`${await page.evaluate(() => window.wirelens.report('markdown'))}\n`);
  await untilStored(page, '"type":"audit"');
  await untilKept(page);
  await page.reload();
  await ui.showOverview('Audit');
  await expect(verdict).toContainText('Your session was served to the second user.');
});
