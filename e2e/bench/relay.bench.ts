import { bench, expect, fillIn, percentile, timeToResult, untilCaughtUp } from './bench';

const RUNS = 3;

for (const count of [100_000, 1_000_000]) {
  bench(`${count.toLocaleString('en-US')} MCP events through the relay`, async ({
    ui,
    page,
    companion,
    flood,
    figure,
  }) => {
    await companion();
    const times = { Direct: [], Relay: [] };
    for (let run = 0; run < RUNS; run++) {
      for (const route of ['Direct', 'Relay']) {
        await ui.pickRoute(route);
        await ui.connect(flood.url);
        await expect(ui.server).toContainText(route);
        await fillIn(ui, { count });
        times[route].push(await timeToResult(page));
        await untilCaughtUp(page);
        const query = { filter: 'method:notifications/message', limit: 0 };
        expect((await page.evaluate((asked) => window.wirelens.rows(asked), query)).total).toBe(count);
        await page.reload();
        await ui.button('Start afresh').click();
        await expect(ui.cards).toHaveCount(0);
      }
    }
    const [direct, relayed] = Object.values(times).map((list) => percentile(list, 0.5));
    figure('Direct', direct / 1000, ' s');
    figure('Through the relay', relayed / 1000, ' s');
    figure('Against direct', relayed / direct, '×', 1.3);
  });
}
