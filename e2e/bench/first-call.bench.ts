import { Screen } from '../support/screen';
import { bench, percentile } from './bench';
import { onFirstVisit } from './first-visit';
import { floor } from './floor';
import { openToolInInspector, startInspector } from './inspector-page';
import { INSPECTOR } from './peers';

/** Runs for each number of events. */
const RUNS = { 100: 5, 1000: 3, 10_000: 3, 100_000: 1 };

/** A quick user's time between seeing the form and sending it. */
const FILLING_IN_MS = 1000;

/** Fills in the form and presses the button. Gives the milliseconds until the result's text is painted in `pane`. */
async function timeCall(page, count, button, pane) {
  await page.getByRole('textbox', { name: 'count', exact: true }).fill(count);
  const send = await page.getByRole('button', { name: button, exact: true }).elementHandle();
  await page.waitForTimeout(FILLING_IN_MS);
  return send.evaluate(
    async (element, result) => {
      const [start, shown] = [performance.now(), window.painted(...result)];
      element.click();
      await shown;
      return performance.now() - start;
    },
    [pane, `flood done ${count}`],
  );
}

async function inBarePage(page, { url }, count) {
  await page.goto(new URL('/blank', url).href);
  const request = { method: 'tools/call', params: { name: 'flood', arguments: { count } } };
  const reading = await page.evaluate(floor, ['/mcp', request]);
  const painting = await page.evaluate(async () => {
    const [start, shown] = [performance.now(), window.painted('body', 'done')];
    document.body.append('done');
    await shown;
    return performance.now() - start;
  });
  return reading + painting;
}

bench('First call after connecting', async ({ context, site, flood, serve, figure }) => {
  const inspector = INSPECTOR && (await serve(startInspector(flood.url)));
  for (const [count, runs] of Object.entries(RUNS)) {
    const times = { bare: [], ours: [], theirs: [] };
    for (let run = 0; run < runs; run++) {
      times.bare.push(await onFirstVisit(context, flood.url, (page) => inBarePage(page, flood, count)));
      await onFirstVisit(context, site.url, async (page) => {
        await page.goto(site.url);
        await new Screen(page).connect(flood.url);
        times.ours.push(await timeCall(page, count, 'Send', '[data-pane=result]'));
      });
      if (!inspector) continue;
      await onFirstVisit(context, inspector.url, async (page) => {
        await page.goto(inspector.url);
        await openToolInInspector(page, 'flood');
        times.theirs.push(await timeCall(page, count, 'Execute Tool', 'main'));
      });
    }
    const [bare, ours, theirs] = Object.values(times).map((list) => percentile(list, 0.5));
    const events = `${Number(count).toLocaleString('en-US')} events`;
    figure(`${events}: floor`, bare, ' ms');
    figure(`${events}: to the screen`, ours, ' ms');
    if (!inspector) continue;
    figure(`${events}: MCP Inspector`, theirs, ' ms');
    figure(`${events}: against MCP Inspector`, ours / theirs, '×', 0.5);
  }
});
