import { startSessionMcp, startSocketMcp, startSseMcp } from '../servers';
import { expect, test } from '../support/fixtures';

test.use({ withoutMonaco: true });

const region = (page) => page.getByRole('region', { name: 'Statistics' });

test('sets one call over three transports side by side', async ({ app, page, serve }) => {
  for (const start of [startSessionMcp, startSseMcp, startSocketMcp]) {
    await app.connectByScript((await serve(start())).url);
    await app.callByScript('slow', { steps: 3, stepMs: 10 });
    await app.expectState('completed');
  }
  await app.showOverview('Statistics');
  await app.button('Tool').click();
  await expect(region(page).getByRole('rowheader')).toHaveText([
    /^slow$/,
    /^Streamable HTTP/,
    /^HTTP\+SSE/,
    /^WebSocket/,
  ]);
  const column = (place) => region(page).locator(`[role=cell]:nth-child(${place})`);
  await expect(column(2)).toHaveText(['3', '1', '1', '1']);
  await expect(region(page).getByRole('table')).not.toContainText('—');
  const [, http, sse, socket] = (await column(10).allTextContents()).map(parseFloat);
  expect(socket).toBeLessThan(Math.min(http, sse));

  await page.setViewportSize({ width: 1024, height: 768 });
  for (const place of [2, 10]) await expect(column(place).last()).toBeInViewport({ ratio: 1 });
  await page.setViewportSize({ width: 1440, height: 900 });

  await region(page)
    .getByRole('button', { name: /WebSocket/ })
    .click();
  await expect(app.selectedRow).toContainText(/WS.*tools\/call/);

  await app.button('Connection').click();
  await app.button('Framing').click();
  await expect(region(page).getByRole('rowheader').last()).toContainText('WebSocket');
  await app.button('Definitions').click();
  await expect(region(page).getByRole('definition')).toHaveCount(9);
});
