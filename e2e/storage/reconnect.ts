import { expect } from '../support/fixtures';

/** The button goes as soon as connecting begins, and the composer drops its error once that has succeeded. */
export async function reconnect(app) {
  await app.button('Reconnect').click();
  await expect(app.button('Reconnect')).toBeHidden();
  await expect.poll(() => app.page.evaluate(() => window.wirelens.connections())).toHaveLength(1);
  await expect(app.connections).toContainText('direct');
}
