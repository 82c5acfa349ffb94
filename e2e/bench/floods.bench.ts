import { startFlood } from '../servers';
import { bench, expect, fillIn, longestTask, percentile, timeToResult, untilCaughtUp } from './bench';
import { floor } from './floor';

const RUNS = 3;

const MCP = {
  path: '/mcp',
  address: (origin) => `${origin}/mcp`,
  request: (count) => ({ method: 'tools/call', params: { name: 'flood', arguments: { count } } }),
  values: (count) => ({ count }),
  filter: 'method:notifications/message',
};

const A2A = {
  path: '/rpc',
  address: (origin) => origin,
  request: (count) => ({
    method: 'SendStreamingMessage',
    params: { message: { parts: [{ text: `${count}` }] } },
  }),
  values: (count) => ({ Message: count }),
  filter: 'method:artifactUpdate',
};

const STREAMS = {
  'MCP events': { ...MCP, counts: [100_000, 1_000_000] },
  'A2A chunks': { ...A2A, counts: [100_000, 1_000_000] },
  'logs in Chinese, with emoji': { ...MCP, events: 'chinese' },
  'structured logs, with SSE ids and CRLF': { ...MCP, events: 'structured', blankLine: '\r\n\r\n' },
  'A2A status messages': { ...A2A, events: 'status', filter: 'method:statusUpdate state:working' },
};

for (const [name, stream] of Object.entries(STREAMS)) {
  const { path, address, request, values, filter, events, blankLine, counts = [300_000] } = stream;
  for (const count of counts) {
    bench(`${count.toLocaleString('en-US')} ${name}`, async ({ app, page, context, serve, figure }) => {
      const flood = await serve(startFlood({ events }));
      const { origin } = new URL(flood.url);
      const [floors, times, tasks, lags] = [[], [], [], []];
      for (let run = 0; run < RUNS; run++) {
        const bare = await context.newPage();
        await bare.goto(`${origin}/blank`);
        floors.push(await bare.evaluate(floor, [path, request(count), blankLine]));
        await bare.close();

        await app.connect(address(origin));
        await fillIn(app, values(count));
        tasks.push(await longestTask(page, async () => times.push(await timeToResult(page))));
        const ended = performance.now();
        await untilCaughtUp(page);
        lags.push(performance.now() - ended);
        expect(
          (await page.evaluate((query) => window.wirelens.rows(query), { filter, limit: 0 })).total,
        ).toBe(count);
        await page.reload();
        await app.button('Start afresh').click();
        await expect(app.cards).toHaveCount(0);
      }
      const [least, time] = [floors, times].map((list) => percentile(list, 0.5));
      figure('Floor', least / 1000, ' s');
      figure('Send to result', time / 1000, ' s');
      figure('Against the floor', time / least, '×', 2);
      figure('Longest task', Math.max(...tasks), ' ms', 50);
      figure('Result to all stored', percentile(lags, 0.5), ' ms');
    });
  }
}

bench('200 events a second', async ({ app, page, flood, figure }) => {
  await app.connect(flood.url);
  await fillIn(app, { count: 2000, perSecond: 200 });
  const watching = page.evaluate(
    () =>
      new Promise((resolve) => {
        const grid = document.querySelector('[role=grid]');
        const shownAt = [];
        function onFrame() {
          const seq = Number(
            /seq=(\d+)/.exec([...grid.querySelectorAll('[title*="seq="]')].at(-1)?.title)?.[1],
          );
          // The first task after the frame has been painted.
          const afterPaint = () => {
            while (shownAt.length < seq) shownAt.push(Date.now());
            if (seq === 2000) resolve(shownAt);
          };
          void scheduler.postTask(afterPaint, { priority: 'user-blocking' });
        }
        new MutationObserver(() => requestAnimationFrame(onFrame)).observe(grid, {
          subtree: true,
          childList: true,
        });
      }),
  );
  await app.send();
  const [shownAt, { sentAt }] = [await watching, await flood.stats()];
  const delays = shownAt.map((at, index) => at - sentAt[index]);
  figure('Server to screen, p50', percentile(delays, 0.5), ' ms');
  figure('Server to screen, p95', percentile(delays, 0.95), ' ms', 35);
});

bench('Cancel during a flood', async ({ app, page, flood, figure }) => {
  await app.connect(flood.url);
  await fillIn(app, { count: 2_000_000 });
  await page.evaluate(() =>
    addEventListener(
      'click',
      ({ timeStamp }) => (window.clickedAt = Date.now() - (performance.now() - timeStamp)),
      true,
    ),
  );
  const delays = [];
  for (let run = 1; run <= 5; run++) {
    await app.send();
    await expect(app.card).toContainText(/seq=\d{6}/);
    await app.press('Cancel');
    await expect.poll(async () => (await flood.stats()).cancels).toBe(run);
    delays.push((await flood.stats()).canceledAt - (await page.evaluate(() => window.clickedAt)));
  }
  figure('Click to server, worst of five', Math.max(...delays), ' ms', 100);
});
