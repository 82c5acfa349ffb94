import { statSync } from 'node:fs';
import { startFlood } from '../servers';
import { bench, expect, fillIn, longestTask, timeToResult } from './bench';

bench('A 30 MB result', async ({ app, page, flood, figure }) => {
  await app.connect(flood.url);
  // Monaco's loading is not this result's doing.
  await app.row('2 tools').click();
  await expect(app.detail.locator('[data-editor=monaco]')).toBeVisible();
  await app.pick('big');
  await fillIn(app, { megabytes: 30 });
  const task = await longestTask(page, async () => {
    figure('Send to result', await timeToResult(page), ' ms');
    await app.row('big done').click();
    await expect(app.detail).toContainText('Only the start of');
    const [file] = await Promise.all([
      page.waitForEvent('download'),
      app.detail.getByRole('button', { name: 'Save' }).click(),
    ]);
    expect(statSync(await file.path()).size).toBeGreaterThan(30e6);
  });
  figure('Longest task, with showing and saving it', task, ' ms', 100);
});

bench('2,000 tools', async ({ app, page, serve, figure }) => {
  const { url } = await serve(startFlood({ tools: 2000 }));
  const task = await longestTask(page, async () => {
    await app.connect(url);
    await page.getByRole('searchbox', { name: 'Find tools' }).fill('tool_01999');
    await app.call('tool_01999');
    await app.expectState('completed');
  });
  figure('Longest task, with finding and calling one', task, ' ms', 100);
});

bench('10,000 operations', async ({ app, page, serve, figure }) => {
  await app.connect((await serve(startFlood({ tools: 3 }))).url);
  const start = performance.now();
  const task = await longestTask(page, async () => {
    await page.evaluate(async () => {
      const [{ id }] = await window.wirelens.connections();
      const call = () => window.wirelens.request(id, 'tools/call', { name: 'tool_00002' });
      for (let round = 0; round < 100; round++) await Promise.all(Array.from({ length: 100 }, call));
    });
    await expect(page.getByText('10,000 ended').or(page.getByText('10000 ended'))).toBeVisible({
      timeout: 300_000,
    });
    figure('All answered', (performance.now() - start) / 1000, ' s');
    for (const tab of await page.getByRole('tablist', { name: 'Overview' }).getByRole('tab').all())
      await tab.click();
  });
  figure('Longest task, with opening each view', task, ' ms', 100);
});
