import { readFileSync } from 'node:fs';
import sirv from 'sirv';
import { startModernMcp } from '../servers';
import { listen } from '../servers/http/listen';
import { expect, test } from '../support/fixtures';
import { Screen } from '../support/screen';
import { SITE_FOLDER } from '../support/site';
import { untilKept } from '../support/storage';

/**
 * A host that has deployed again by the time the page is up. The new build has other addresses, and the old one's
 * chunks that match `gone` are no more. `fallsBack` answers for those with the page, as hosts of single-page apps do.
 * Each has an origin of its own, since a tab that is being closed may still write to the storage of the last.
 */
async function startHost(gone, { deploys = true, fallsBack = false, caches = true } = {}) {
  const files = sirv(SITE_FOLDER);
  const html = readFileSync(`${SITE_FOLDER}/index.html`, 'utf8');
  let visits = 0;
  return listen((req, res) => {
    res.setHeader('Cache-Control', caches ? 'max-age=600' : 'no-store');
    const isGone = req.url.startsWith('/assets/') && gone.test(req.url);
    if (isGone && !fallsBack) return res.writeHead(404).end();
    if (isGone || req.url === '/') {
      res.writeHead(200, { 'Content-Type': 'text/html' });
      return res.end(deploys && visits++ > 0 ? html.replaceAll('./assets/', './new/') : html);
    }
    req.url = req.url.replace('/new/', '/assets/');
    files(req, res);
  });
}

const offer = (ui) => ui.notice('A reload closes the connections');
const connect = async (ui, serve) => ui.connectByScript((await serve(startModernMcp())).url);

async function showJson(ui) {
  await ui.pick('add');
  await ui.composer.getByRole('tab', { name: 'JSON' }).click();
}

/** What is gone, what works without it, and what then needs it. One plugin of the build watches every `import()`. */
const LOSSES = {
  Monaco: [/\/mounted-editor-/, connect, showJson],
  'Monaco’s worker': [/\/json\.worker-/, connect, showJson],
  'the schema check’s worker': [/\/validator\.worker-/, connect, (ui) => ui.call('add', { a: 1, b: 2 })],
  'a protocol': [
    /\/protocol-/,
    () => {},
    async (ui, serve) => ui.tryToConnect((await serve(startModernMcp())).url),
  ],
  'a file format': [/\/write-/, connect, (ui) => expect(ui.exported('otlp')).rejects.toThrow()],
};

for (const [name, [gone, prepare, need]] of Object.entries(LOSSES)) {
  test(`offers a reload when a deployment has taken ${name}`, async ({ page, serve }) => {
    // Not the fixture, which allows no uncaught error: Monaco throws its worker's failure.
    const ui = new Screen(page);
    await page.goto((await serve(startHost(gone, { caches: false }))).url);
    await expect(ui.button('Try the demo')).toBeVisible();
    await prepare(ui, serve);
    await expect(offer(ui)).toBeHidden();
    await need(ui, serve);
    await expect(offer(ui)).toContainText('Wirelens has been updated');
  });
}

test('the old tab works on, and its reload brings the new build and keeps the capture', async ({
  ui,
  page,
  serve,
}) => {
  await page.goto((await serve(startHost(/\/statistics-/, { fallsBack: true }))).url);
  await connect(ui, serve);
  await page.getByRole('tab', { name: 'Statistics' }).click();
  await expect(offer(ui)).toContainText(/has been updated.*keeps the capture/);
  await ui.call('add', { a: 20, b: 22 });
  await ui.expectState('completed');
  await untilKept(page);

  await Promise.all([page.waitForEvent('load'), ui.button('Reload').click()]);
  await expect(ui.card).toContainText('42');
  await page.getByRole('tab', { name: 'Statistics' }).click();
  await expect(page.getByRole('tabpanel', { name: 'Statistics' })).toContainText('tools/call');
  await expect(offer(ui)).toBeHidden();
});

test('the first call’s code loads with its form, and the timeline needs no further chunk', async ({
  ui,
  page,
  serve,
}) => {
  const host = await serve(startHost(/^$/, { caches: false }));
  const ahead = [/\/result-[\w-]{8}\.js/, /\/card-list-.*\.js/, /\/result-views-/].map((url) =>
    page.waitForResponse(url),
  );
  await page.goto(host.url);
  await connect(ui, serve);
  await Promise.all(ahead);
  await ui.callByScript('add', { a: 1, b: 2 });
  await ui.expectState('completed');
  const filter = page.getByRole('searchbox', { name: 'Filter' });
  // With its space it is whole, and gets no help.
  await filter.fill('method:tools/call kind:request ');
  await expect(ui.timeline).toHaveAttribute('aria-rowcount', '2');
  await host.close();
  await ui.button('Group by operation').click();
  await expect(ui.timeline.getByRole('gridcell', { expanded: true }).first()).toBeVisible();
  await filter.fill('kind:nothing ');
  await expect(page.getByText(/^Column \d+:/)).toBeVisible();
});

test('claims no update where there was none, and tells when the host is gone', async ({
  ui,
  page,
  serve,
}) => {
  // The palette's list is gone too, or a slow run would fetch it ahead while the host is still there.
  const host = await serve(startHost(/\/(demo|results)-/, { deploys: false, caches: false }));
  await page.goto(host.url);
  await ui.button('Try the demo').click();
  await expect(offer(ui)).toContainText('A part of Wirelens could not be loaded. A reload');
  await expect(ui.alert).toContainText('The demo could not be loaded');
  await host.close();
  await page.keyboard.press('Control+K');
  await expect(offer(ui)).toContainText(`${new URL(host.url).host} is not responding`);
});

test.describe('while time stands still', () => {
  test.use({ ownContext: true });

  test('a part that is lost while the host is asked about another gets an answer of its own', async ({
    ui,
    page,
    serve,
  }) => {
    const host = await serve(startHost(/\/key-list-/, { deploys: false }));
    // Or else a part that is fetched ahead would fail later and have the host asked anyway.
    await page.clock.pauseAt(Date.now() + 60_000);
    await page.goto(host.url);
    let question;
    await page.route(`${host.url}/`, (route) => (question = route), { times: 1 });
    await page.getByRole('button', { name: /^Keys/ }).click();
    await expect.poll(() => Boolean(question)).toBe(true);
    const response = await question.fetch();

    await host.close();
    await page.evaluate(() => dispatchEvent(new Event('vite:preloadError')));
    await question.fulfill({ response });
    await expect(offer(ui)).toContainText('is not responding');
  });
});
