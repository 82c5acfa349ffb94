import { startFlood } from '../servers';
import { expect, longestTask, timeToEnd, timeToShow } from './bench';
import { unwatched } from './unwatched';

const COUNT = 10_000;
const TOOL = 'tool_00002';

/** Runs in a bare page of another origin: the same requests, a hundred at a time. */
async function floor(url, name, count) {
  const headers = {
    'Content-Type': 'application/json',
    Accept: 'application/json, text/event-stream',
    'MCP-Protocol-Version': '2025-11-25',
  };
  let id = 0;
  async function call() {
    const body = JSON.stringify({ jsonrpc: '2.0', id: ++id, method: 'tools/call', params: { name } });
    await (await fetch(url, { method: 'POST', headers, body })).json();
  }
  const start = performance.now();
  for (let sent = 0; sent < count; sent += 100) await Promise.all(Array.from({ length: 100 }, call));
  return performance.now() - start;
}

async function callMany(name, count) {
  const [{ id }] = await window.wirelens.connections();
  const call = () => window.wirelens.request(id, 'tools/call', { name });
  for (let sent = 0; sent < count; sent += 100) await Promise.all(Array.from({ length: 100 }, call));
}

/** What each view shows once it has read every operation. */
const VIEWS = {
  Lanes: ['[data-box=overview] *', TOOL],
  Sequence: ['[data-box=overview] *', `${TOOL} done`],
  Statistics: ['[data-box=overview] [role=cell]', '10,000'],
};

unwatched('10,000 operations', async ({ newTab, site, serve, flood, figure }) => {
  const tab = await newTab();
  const { url } = await serve(startFlood({ tools: 3 }));
  await tab.goto(new URL('/blank', flood.url).href);
  const least = await tab.evaluate(floor, url, TOOL, COUNT);

  await tab.goto(site.url);
  await timeToShow(tab, () => tab.evaluate((to) => window.wirelens.connect(to), url), '[role=option]', TOOL);
  const task = await longestTask(tab, async () => {
    const time = await timeToEnd(tab, () => tab.evaluate(callMany, TOOL, COUNT), COUNT);
    figure('Floor', least / 1000, ' s');
    figure('All answered', time / 1000, ' s');
    figure('Against the floor', time / least, '×', 1.5);
    for (const [name, shown] of Object.entries(VIEWS)) {
      const button = await tab.$(`[aria-label=Overview] [role=tab]::-p-text(${name})`);
      figure(`Opening ${name}`, await timeToShow(tab, () => button.click(), ...shown), ' ms');
    }
  });
  figure('Longest task, with opening those views', task, ' ms', 100);

  for (const name of ['operations', 'rows', 'findings']) {
    const time = await tab.evaluate(async (method) => {
      const start = performance.now();
      await window.wirelens[method]();
      return performance.now() - start;
    }, name);
    figure(`${name}()`, time, ' ms');
  }
  const states = await tab.evaluate(async () =>
    (await window.wirelens.operations()).map(({ state }) => state),
  );
  expect(states).toEqual(Array(COUNT).fill('completed'));
});
