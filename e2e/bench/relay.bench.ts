import { setTimeout as sleep } from 'node:timers/promises';
import { expect, percentile, timeToResult, timeToShow } from './bench';
import { unwatched } from './unwatched';

const RUNS = 3;

async function timeFlood(tab, address, route, count) {
  const connect = () => tab.evaluate((...given) => window.wirelens.connect(...given), address, { route });
  await timeToShow(tab, connect, 'form[aria-label=Composer]', 'count');
  await tab.locator('::-p-aria([name="count"][role="textbox"])').fill(`${count}`);
  // Code that is still loading would add the same time to both routes, and so flatter the relay.
  await sleep(1000);
  const time = await timeToResult(tab);
  await timeToShow(tab, () => {}, 'footer', 'Kept in this browser');
  const query = { filter: 'method:notifications/message', limit: 0 };
  expect((await tab.evaluate((asked) => window.wirelens.rows(asked), query)).total).toBe(count);
  expect(await tab.evaluate(() => window.wirelens.connections())).toMatchObject([{ route }]);
  return time;
}

for (const count of [100_000, 1_000_000]) {
  unwatched(
    `${count.toLocaleString('en-US')} MCP events through the relay`,
    async ({ newTab, cli, flood, figure }) => {
      const pageUrl = await cli(['--port', '0']).pageUrl();
      const times = { direct: [], relay: [] };
      for (let run = 0; run < RUNS; run++) {
        for (const route of Object.keys(times)) {
          const tab = await newTab();
          await tab.goto(pageUrl);
          times[route].push(await timeFlood(tab, flood.url, route, count));
          // The next tab would bring back the draft, and perhaps the capture.
          await tab.goto('about:blank');
          const storage = { origin: new URL(pageUrl).origin, storageTypes: 'indexeddb,local_storage' };
          await (await tab.createCDPSession()).send('Storage.clearDataForOrigin', storage);
          await tab.close();
        }
      }
      const [direct, relayed] = Object.values(times).map((list) => percentile(list, 0.5));
      figure('Direct', direct / 1000, ' s');
      figure('Through the relay', relayed / 1000, ' s');
      figure('Against direct', relayed / direct, '×', 1.3);
    },
  );
}
