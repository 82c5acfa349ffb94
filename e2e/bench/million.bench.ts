import { statSync } from 'node:fs';
import { bench, expect, fillIn, longestTask, timeToResult, untilCaughtUp } from './bench';
import { megabytesHeld } from './worker-session';

const COUNT = 1_000_000;

bench.use({ deviceScaleFactor: 2 });

/** Types a filter at once, and resolves to the milliseconds until the frame in which the timeline's first row has the text. */
const timeToFilter = (page, filter, text) =>
  page.evaluate(
    async ([typed, wanted]) => {
      const box = document.querySelector('input[aria-label=Filter]');
      const start = performance.now();
      Reflect.set(HTMLInputElement.prototype, 'value', typed, box);
      box.dispatchEvent(new Event('input', { bubbles: true }));
      const firstRow = () => document.querySelector('[role=grid] [role=rowgroup] [role=row]')?.textContent;
      while (!firstRow()?.includes(wanted)) await new Promise(requestAnimationFrame);
      return performance.now() - start;
    },
    [filter, text],
  );

bench.beforeEach(async ({ app, page, flood }) => {
  await app.connect(flood.url);
  await fillIn(app, { count: COUNT });
  await timeToResult(page);
  await untilCaughtUp(page);
});

bench('1,000,000 events held, at 2× scale', async ({ app, page, figure }) => {
  figure('Memory', await megabytesHeld(page), ' MB', 250);
  const scroller = app.timeline.getByRole('rowgroup');
  await scroller.evaluate((element) => element.scrollTo(0, 0));
  await expect(app.row('Connected')).toBeInViewport();
  await scroller.evaluate((element) => element.scrollTo(0, element.scrollHeight));
  await expect(app.row(`flood done ${COUNT}`)).toBeInViewport();

  figure('A field filter', await timeToFilter(page, 'method:tools/call', 'tools/call'), ' ms', 100);
  figure('A text search, first hits', await timeToFilter(page, 'seq=777', 'seq=777'), ' ms', 300);
  figure(
    'Another filter, during that search',
    await timeToFilter(page, 'method:tools/list', 'tools/list'),
    ' ms',
  );
  figure(
    'A text search whose only hit is the last event',
    await timeToFilter(page, `seq=${COUNT}`, `seq=${COUNT}`),
    ' ms',
  );
});

/** Runs in the page: notes when a file is picked, and the frames that first show a row and that offer to reconnect. */
function watchOpening() {
  const times = (window.opening = { start: 0 });
  addEventListener('change', () => (times.start = performance.now()), true);
  const nextFrame = () =>
    new Promise((resolve) => requestAnimationFrame(() => resolve(performance.now() - times.start)));
  const shown = (isShown) =>
    new Promise((resolve) => {
      const observer = new MutationObserver(() => isShown() && (observer.disconnect(), resolve(nextFrame())));
      observer.observe(document, { subtree: true, childList: true });
    });
  const buttons = () => [...document.querySelectorAll('button[type=submit]')];
  window.opened = Promise.all([
    shown(() => document.querySelector('[role=grid] [role=rowgroup] [role=row]')),
    shown(() => buttons().some(({ textContent }) => textContent === 'Reconnect')),
  ]);
}

/** Runs in a bare page: the least that each of these has to do with the same bytes. */
async function floor(work) {
  const start = performance.now();
  const done = (request) =>
    new Promise((resolve) => request.addEventListener('success', () => resolve(request.result)));
  async function* stored() {
    const database = await done(indexedDB.open('wirelens'));
    const segments = () => database.transaction('segments').objectStore('segments');
    const [keys, decoder] = [await done(segments().getAllKeys()), new TextDecoder()];
    for (let at = 0; at < keys.length; at += 16) {
      const range = IDBKeyRange.lowerBound(keys[at]);
      for (const bytes of await done(segments().getAll(range, 16)))
        yield decoder.decode(bytes, { stream: true });
    }
  }
  async function* inFile() {
    let rest = '';
    const decoder = new TextDecoder();
    for await (const bytes of document.querySelector('input').files[0].stream()) {
      const lines = (rest + decoder.decode(bytes, { stream: true })).split('\n');
      rest = lines.pop();
      for (const line of lines) yield JSON.parse(line).text ?? '';
    }
  }

  let [rest, count] = ['', 0];
  const lines = [];
  for await (const text of work === 'Open' ? inFile() : stored()) {
    if (work === 'Export') lines.push(new Blob([JSON.stringify({ text }), '\n']));
    else {
      const events = (rest + text).split('\n\n');
      rest = events.pop();
      for (const event of events) JSON.parse(event.slice(event.lastIndexOf('data: ') + 6));
      count += events.length;
    }
  }
  if (work === 'Export') await new Blob(lines).slice(-1).text();
  return { time: performance.now() - start, count };
}

bench('1,000,000 events exported, reloaded and opened', async ({
  app,
  page,
  context,
  site,
  flood,
  figure,
}) => {
  const total = async () => (await page.evaluate(() => window.wirelens.rows({ limit: 0 }))).total;
  const before = await total();
  let path;

  /** The database is that of the site's origin, of which an image is the barest page. */
  async function besideFloor(work, time, limit?) {
    const bare = await context.newPage();
    await bare.goto(work === 'Open' ? new URL('/blank', flood.url).href : `${site.url}icon.svg`);
    if (work === 'Open') {
      await bare.setContent('<input type="file">');
      await bare.locator('input').setInputFiles(path);
    }
    const least = await bare.evaluate(floor, work);
    await bare.close();
    if (work !== 'Export') expect(least.count).toBe(COUNT + 1);
    figure(work, time / 1000, ' s', limit);
    figure(`${work}, floor`, least.time / 1000, ' s');
    figure(`${work}, against the floor`, time / least.time, '×');
  }

  const start = performance.now();
  const exporting = await longestTask(page, async () => {
    await app.button('Export').click();
    const [file] = await Promise.all([
      page.waitForEvent('download', { timeout: 0 }),
      app.button('Download').click(),
    ]);
    path = await file.path();
  });
  await besideFloor('Export', performance.now() - start);
  figure('Export, longest task', exporting, ' ms', 100);
  figure('The file', statSync(path).size / 1e6, ' MB');

  async function timeOpening(work, limit, begin) {
    await begin();
    const [firstRows, all] = await page.evaluate(() => window.opened);
    const tasks = await page.evaluate(() =>
      window.longTasks
        .filter(({ startTime }) => startTime >= window.opening.start)
        .map(({ duration }) => duration),
    );
    expect(await total()).toBe(before);
    figure(`${work}, first rows`, firstRows / 1000, ' s', 0.5);
    await besideFloor(work, all, limit);
    figure(`${work}, longest task`, Math.max(0, ...tasks), ' ms', 100);
  }
  await timeOpening('Reload', 2.7, async () => {
    await page.addInitScript(watchOpening);
    await page.reload({ waitUntil: 'commit' });
  });
  await timeOpening('Open', 4.3, async () => {
    await app.button('Start afresh').click();
    await expect(app.cards).toHaveCount(0);
    await app.button('Captures').click();
    await page.evaluate(watchOpening);
    await page.locator('input[type=file]').last().setInputFiles(path);
  });
});
