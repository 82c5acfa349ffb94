import { startModernMcp } from '../servers';
import { startSocketMock } from '../servers/mcp/socket-mock';
import { expect, test } from '../support/fixtures';
import { textResult } from '../support/wire';

test.use({ withoutMonaco: true });

const region = (page) => page.getByRole('region', { name: 'Lanes' });
const lanes = (page) => region(page).getByRole('option');
const selected = (page) => region(page).getByRole('option', { selected: true });
const plot = (page) => region(page).locator('[data-from]');
const rangeOf = (page) =>
  plot(page).evaluate(({ dataset }) => ({ from: Number(dataset.from), to: Number(dataset.to) }));
const spanOf = async (page) => (({ from, to }) => to - from)(await rangeOf(page));

async function drag(page, from, to, beforeRelease) {
  const { x, y, width } = await plot(page).boundingBox();
  await page.mouse.move(x + width * from, y + 40);
  await page.mouse.down();
  await page.mouse.move(x + width * to, y + 40, { steps: 3 });
  await beforeRelease?.();
  await page.mouse.up();
}

async function filterByDragging({ app, page }) {
  await app.callByScript('slow', { steps: 20, stepMs: 25 });
  await expect(lanes(page)).toHaveAccessibleName(/completed/);
  const { filter } = app;
  await filter.fill('kind:notification');
  const { from, to } = await rangeOf(page);
  await drag(page, 0.5, 0.3);
  await expect(filter).toHaveValue(/^kind:notification time:[\d.]+$/);
  const ends = (await filter.inputValue()).split('time:')[1].split('..');
  expect(ends.map((end) => (end * 1000 - from) / (to - from))).toEqual([
    expect.closeTo(0.3, 1),
    expect.closeTo(0.5, 1),
  ]);
  const { length } = await app.rows(await filter.inputValue());
  expect(length).toBeLessThan(20);
  await expect(app.timeline).toHaveAttribute('aria-rowcount', `${length + 1}`);
  await expect(selected(page)).toHaveCount(0);

  await app.button('Time range').click();
  await expect(filter).toHaveValue('kind:notification');

  // The first Escape gives up a drag, and the second the range.
  await drag(page, 0.2, 0.4);
  await expect(filter).toHaveValue(/time:/);
  const ranged = await filter.inputValue();
  await drag(page, 0.6, 0.8, () => page.keyboard.press('Escape'));
  await expect(filter).toHaveValue(ranged);
  await expect(selected(page)).toHaveCount(0);
  await page.keyboard.press('Escape');
  await expect(filter).toHaveValue('kind:notification');
}

async function readOutcome({ app, page }) {
  await page.setViewportSize({ width: 1024, height: 768 });
  await expect(lanes(page)).toContainText(/completed · \d/);
  await lanes(page).getByText('slow').click();
  await expect(selected(page)).toBeVisible();
  await page.keyboard.press('z');
  await expect(app.button('Live')).toHaveAttribute('aria-pressed', 'false');
  await expect(lanes(page)).toContainText(/completed · \d/);
  await page.setViewportSize({ width: 1440, height: 900 });
}

async function zoomAndPan({ app, page }) {
  const lane = lanes(page).nth(1);
  await app.filter.clear();
  await app.button('Live').click();
  await app.callByScript('slow', { steps: 600, stepMs: 100 });
  await expect(lane).toHaveAccessibleName(/^slow, working/);
  const first = await rangeOf(page);
  await expect.poll(async () => (await rangeOf(page)).to).toBeGreaterThan(first.to);

  await app.button('Live').click();
  await expect(app.button('Live')).toHaveAttribute('aria-pressed', 'false');
  const held = await spanOf(page);
  await app.button('Zoom in').click();
  await expect.poll(() => spanOf(page)).toBeCloseTo(held / 2);
  await plot(page).hover({ force: true, position: { x: 100, y: 10 } });
  await page.mouse.wheel(0, -100);
  await expect.poll(() => spanOf(page)).toBeLessThan(held / 2.5);

  const zoomed = await rangeOf(page);
  await page.keyboard.down('Shift');
  await drag(page, 0.8, 0.3);
  await page.keyboard.up('Shift');
  await expect
    .poll(async () => ((await rangeOf(page)).from - zoomed.from) / (zoomed.to - zoomed.from))
    .toBeCloseTo(0.5, 1);
  const panned = await rangeOf(page);
  const name = await lane.getAttribute('aria-label');
  await expect(lane).not.toHaveAttribute('aria-label', name);
  expect(await rangeOf(page)).toEqual(panned);

  await app.press('Cancel');
  await app.button('Live').click();
  await expect(lane).toHaveAccessibleName(/^slow, canceled, .* events, cancel$/);
  // The mark has no width, and moves while the axis settles. So it is measured and clicked in one go.
  await region(page)
    .getByTitle(/^cancel ·/)
    .evaluate((mark) => {
      const { x, y } = mark.getBoundingClientRect();
      const click = new MouseEvent('click', { bubbles: true, clientX: x, clientY: y + 8 });
      document.elementFromPoint(x, y + 8).dispatchEvent(click);
    });
  await expect(app.selectedRow).toContainText('Cancel');
}

async function selectAmongMany({ app, page, serve }) {
  const answer = ({ body: { id, params } }, send) => send({ id, result: textResult(`${params.name} done`) });
  const { url } = await serve(startSocketMock({ 'tools/call': answer }));
  await page.evaluate(async (address) => {
    const { id } = await window.wirelens.connect(address);
    const names = Array.from({ length: 98 }, (_, index) => `tool_${index + 3}`);
    await Promise.all(
      names.map((name) => window.wirelens.request(id, 'tools/call', { name, arguments: {} })),
    );
  }, url);
  await expect(lanes(page).last()).toHaveAccessibleName(/^tool_100, completed/);
  await expect(lanes(page).last()).toBeInViewport();
  await expect(lanes(page).last()).toHaveAttribute('aria-setsize', '100');
  expect(await lanes(page).count()).toBeLessThan(20);

  async function expectSelected(tool) {
    await expect(selected(page)).toHaveAccessibleName(new RegExp(`^${tool},`));
    await expect(selected(page)).toBeInViewport();
    await expect(app.selectedRow).toContainText(tool);
    const card = app.cards.and(page.locator('[aria-current]'));
    await expect(card).toHaveAccessibleName(tool);
    await expect(card).toBeInViewport();
  }

  await region(page).getByRole('listbox').press('Home');
  await expectSelected('slow');
  await expect(selected(page)).toHaveAttribute('aria-posinset', '1');
  await page.keyboard.press('ArrowDown');
  await expect(selected(page)).toHaveAttribute('aria-posinset', '2');
  await page.keyboard.press('ArrowDown');
  await expectSelected('tool_3');
  await app.cards.getByRole('heading', { name: 'tool_5', exact: true }).click();
  await expectSelected('tool_5');
  await app.filter.fill('"tool_50 done"');
  await app.row('tool_50 done').click();
  await expectSelected('tool_50');
}

test('lanes are dragged over, zoomed, panned and selected', async ({ app, page, serve }) => {
  await app.connectByScript((await serve(startModernMcp())).url);
  await app.showOverview('Lanes');
  await expect(page.getByText('Each call or task that you send gets a lane here.')).toBeVisible();
  await test.step('dragging over a range filters to it, and keeps the rest of the filter', () =>
    filterByDragging({ app, page }));
  await test.step('in a narrow window, a lane’s outcome can be read, fitted or zoomed to', () =>
    readOutcome({ app, page }));
  await test.step('the axis follows running work until it is zoomed or panned, and again on request', () =>
    zoomAndPan({ app, page }));
  await test.step('every operation has a lane, and one selection holds in lanes, rows and cards', () =>
    selectAmongMany({ app, page, serve }));
});
