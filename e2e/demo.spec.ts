import { expect, test } from './support/fixtures';

test('the demo plays the whole quote with no network, and loads only when asked', async ({
  app,
  page,
  context,
  site,
}) => {
  const requested = [];
  context.on('request', (request) => requested.push(request.url()));
  await page.reload();
  await expect(app.timeline).toHaveAttribute('aria-rowcount', '1');
  expect(requested.filter((url) => /demo|editor/.test(url))).toEqual([]);

  await page.getByRole('button', { name: 'Try the demo' }).click();
  await expect(app.connections).toContainText('pricing-agent');
  await app.call('price_tiers');
  await expect(app.card).toContainText('11.40 a unit');

  await app.call('check_suppliers');
  await expect(app.card).toContainText('Searching the catalog');
  await app.press('Cancel');
  await app.expectState('canceled');

  await app.call('hold_stock');
  await app.press('Approve');
  await expect(app.card).toContainText(/until .*Handle: hold_/);

  await app.connections.getByRole('button', { name: /^pricing-agent/ }).click();
  await app.send();
  await app.card.getByRole('textbox', { name: 'Reply' }).fill('Prefer delivery before March');
  await app.press('Steer');
  await expect(app.card).toContainText('The best offer is 10.85 a unit, delivered 20 February. Accept it?');
  await app.press('Approve');
  await expect(app.card).toContainText('Order placed.');

  expect(requested.filter((url) => !url.startsWith(site.url))).toEqual([]);
});

test('the site forbids inline script and eval', ({ site }) => {
  expect(site.policy).toContain("default-src 'none'; script-src 'self';");
});
