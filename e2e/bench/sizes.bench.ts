import { statSync } from 'node:fs';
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
