import { startModernMcp } from '../servers';
import { expect, test } from '../support/fixtures';

const ENDLESS = { steps: 600, stepMs: 60_000 };

/** Like a busy worker, it answers for cards only after a jump in their list has come to rest. */
function delayCards() {
  // oxlint-disable-next-line typescript/unbound-method -- it is called with its worker
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = async function (message, ...rest) {
    if (window.areCardsLate && message.path?.at(-1) === 'cards')
      for (let frame = 0; frame < 10; frame++) await new Promise(requestAnimationFrame);
    post.call(this, message, ...rest);
  };
}

/** Resolves to the operations' ids. */
const call = (page, name, args, times = 1) =>
  page.evaluate(
    async (asked) => {
      const [{ id }] = await window.wirelens.connections();
      const send = () => window.wirelens.request(id, 'tools/call', asked.params);
      return Promise.all(Array.from({ length: asked.times }, send));
    },
    { times, params: { name, arguments: args } },
  );

const addFiller = (page, times) => call(page, 'add', { a: 0, b: 0 }, times);
const addTarget = (page) => call(page, 'add', { a: 777_000, b: 777 });
const counts = (page) => page.getByRole('region', { name: 'Tasks' }).getByText(/\d+ ended/);
const selectedCard = (app) => app.cards.and(app.page.locator('[aria-current]'));

async function jumpToTarget(app) {
  await app.page.evaluate(() => (window.areCardsLate = true));
  await app.page.getByRole('searchbox', { name: 'Filter' }).fill('777777');
  await expect(app.timeline).toHaveAttribute('aria-rowcount', '2');
  await app.timeline.press('End');
  await expect(selectedCard(app)).toContainText('777777');
}

test.beforeEach(async ({ app, page, serve }) => {
  await page.addInitScript(delayCards);
  await page.reload();
  await app.connect((await serve(startModernMcp())).url);
});

test('a far card is shown, though those above it folded while out of sight', async ({ app, page }) => {
  await addFiller(page, 70);
  await addTarget(page);
  const running = await call(page, 'slow', ENDLESS, 3);
  await expect(counts(page)).toHaveText('3 working · 71 ended');
  await addFiller(page, 40);
  await expect(counts(page)).toHaveText('3 working · 111 ended');
  for (const id of running) await page.evaluate((operation) => window.wirelens.cancel(operation), id);
  await expect(counts(page)).toHaveText('114 ended');
  await page.getByRole('region', { name: 'Lanes' }).getByRole('listbox').press('Home');
  await expect(selectedCard(app)).toBeInViewport();

  await jumpToTarget(app);
  await expect(selectedCard(app)).toBeInViewport({ ratio: 1 });
});

test('a far card is shown, though those above it turn out to be open', async ({ app, page }) => {
  await addFiller(page, 20);
  await expect(counts(page)).toHaveText('20 ended');
  // So that they are never measured.
  await page.evaluate(() => (window.areCardsLate = true));
  await Promise.all([addTarget(page), call(page, 'slow', ENDLESS, 3), addFiller(page, 80)]);
  await expect(counts(page)).toHaveText('3 working · 101 ended');

  await jumpToTarget(app);
  await expect(selectedCard(app)).toBeInViewport({ ratio: 1 });
});

test('cards fill a tall window wherever it is scrolled to', async ({ app, page }) => {
  await page.setViewportSize({ width: 1440, height: 2560 });
  await addFiller(page, 120);
  await expect(counts(page)).toHaveText('120 ended');
  const slot = (index) => page.locator(`[data-index="${index}"]`).getByRole('article');
  await slot(39).evaluate((card) => card.scrollIntoView({ block: 'start' }));
  await expect(slot(65)).toBeInViewport();
  await expect(app.cards.first()).not.toBeInViewport();
});
