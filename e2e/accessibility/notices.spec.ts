import { readFileSync } from 'node:fs';
import { startAuthorizationServer, startFullMcp, startMock, startProtectedMcp } from '../servers';
import { expect, test } from '../support/fixtures';
import { inspect, inspectPopup } from '../support/inspect';
import { untilKept } from '../support/storage';
import { breakQueries } from './break-queries';

test.use({ viewport: { width: 1024, height: 768 }, actionTimeout: 15_000 });
// Each visits many states.
test.setTimeout(120_000);

async function inspectSignIn({ app, page, serve }, redirectUri) {
  const issuer = await serve(startAuthorizationServer({ redirectUri }));
  await app.tryToConnect((await serve(startProtectedMcp(issuer))).url);
  await expect(app.alert).toContainText('wants credentials');
  await inspect(page, 'refused', app.alert);

  await app.button('Sign-in options').click();
  await app.button('Sign in').click();
  await expect(app.button('Continue')).toBeVisible();
  await inspect(page, 'consent', app.signInPanel);

  await app.authorize('Continue', { answer: 'Deny' });
  await expect(app.signInStep('Authorization').getByRole('alert')).toContainText('access_denied');
  await inspect(page, 'the sign-in form and a failed step', app.signInPanel);

  await app.authorize('Sign in');
  await app.button('Signed in').click();
  await expect(app.signInPanel.getByRole('region', { name: 'Token' })).toBeVisible();
  await inspect(page, 'the token', app.signInPanel, app.button('Signed in'));
}

async function inspectFailedPart(page) {
  await page.evaluate(breakQueries);
  await page.evaluate(async () => {
    const { id } = (await window.wirelens.connections()).at(-1);
    window.failing = ['totals', 'cards'];
    await window.wirelens.request(id, 'tools/list');
  });
  const failure = page.getByText('The status bar failed');
  await expect(failure).toBeVisible();
  await inspect(page, 'a failed part', failure.locator('..'));
}

test('the empty screen, what opens over it, a diagnosis, signing in and a failed part', async ({
  app,
  page,
  serve,
  site,
}) => {
  await expect(app.button('Try the demo')).toBeVisible();
  await inspect(page, 'empty');
  await inspectPopup(page, 'Options', 'Options', 'Transport');
  await inspectPopup(page, /^Companion/, 'Companion', 'Pair');
  await inspectPopup(page, /^Commands/, 'Commands', 'Try the demo');
  await inspectPopup(page, /^Keys/, 'Keys', 'Next pane');

  const trace = 'Error: out of order\n'.repeat(30);
  await app.tryToConnect((await serve(startMock((_, res) => res.writeHead(500).end(trace)))).url);
  await expect(app.alert).toContainText('out of order');
  await app.filter.fill('kind:re');
  await expect(page.getByRole('option', { name: /request/ })).toBeVisible();
  await inspect(page, 'diagnosis and completions');

  await app.filter.clear();
  const redirectUri = `${site.url}oauth-callback.html`;
  await inspectSignIn({ app, page, serve }, redirectUri);
  await inspectFailedPart(page);
  await page.goto(`${redirectUri}?code=1&state=2`);
  await inspect(page, 'the callback');
});

test('a tap, a store that fails, and a file that is dropped', async ({ ui, page, tapOn }) => {
  await ui.open(await (await tapOn(startFullMcp())).pageUrl());
  await untilKept(page);
  await ui.button('Captures').click();
  await ui.button('New capture').click();
  await page.keyboard.press('Escape');
  await expect(ui.notice('The tap is still recording')).toBeVisible();
  await page.workers()[0].evaluate(() => {
    IDBDatabase.prototype.transaction = () => {
      throw new DOMException('denied', 'SecurityError');
    };
  });
  const capture = readFileSync(new URL('../fixtures/capture-v1.wirelens', import.meta.url));
  await ui.openFile('cut.wirelens', capture.subarray(0, capture.length / 2));
  await expect(ui.notice('cut off')).toBeVisible();
  await expect(ui.notice('storage is unavailable')).toBeVisible();
  await inspect(page, 'notices');

  await page.getByRole('button', { name: /^Companion/ }).click();
  await ui.button('Reload the tap’s traffic').click();
  await expect(page.getByRole('dialog', { name: 'Companion' })).toContainText('would be lost');
  await inspect(page, 'a paired companion', page.getByRole('dialog', { name: 'Companion' }));
  await page.keyboard.press('Escape');

  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([], 'empty'));
    return transfer;
  });
  await page.dispatchEvent('main', 'dragover', { dataTransfer });
  const hint = page.getByText('Drop a capture, a HAR file, JSON-RPC');
  await expect(hint).toBeVisible();
  await inspect(page, 'a file over the window', hint);
});
