import { expect, test } from './support/fixtures';

// The tour's test plays the rest of the demo's story.
test('the demo loads only when asked, and holds stock once that is approved', async ({
  app,
  page,
  context,
}) => {
  const requested = [];
  context.on('request', (request) => requested.push(request.url()));
  await page.reload();
  await expect(app.timeline).toHaveAttribute('aria-rowcount', '1');
  expect(requested.filter((url) => /demo|editor/.test(url))).toEqual([]);

  await app.button('Try the demo').click();
  await expect(app.connections).toContainText('pricing-agent');
  await app.call('hold_stock');
  await app.press('Approve');
  await expect(app.card).toContainText(/until .*Handle: hold_/);
});

test('the site forbids inline script and eval', ({ site }) => {
  expect(site.policy).toContain("default-src 'none'; script-src 'self';");
});
