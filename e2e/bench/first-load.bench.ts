import { gzipSync } from 'node:zlib';
import { startA2aAgent, startModernMcp } from '../servers';
import { bench, percentile } from './bench';
import { onFirstVisit } from './first-visit';
import { openToolInInspector, startInspector } from './inspector-page';
import { INSPECTOR } from './peers';
import { startStaticHost } from './static-host';

/** Lighthouse's “slow 4G”. */
const SLOW_LINK = { roundTripMs: 150, bitsPerSecond: 1.6e6 };

/** Runs in the page. It connects as soon as there is a box to type in, and notes when each stage is painted. */
function connectAtOnce(address) {
  window.stages = (async () => {
    await window.painted('header', 'Connect');
    const firstScreen = Date.now();
    document.querySelector('[aria-label=Endpoint]').focus();
    document.execCommand('insertText', false, address);
    await new Promise((resolve) => setTimeout(resolve));
    document.activeElement.form.requestSubmit();
    await window.painted('form[aria-label=Composer]', 'Send');
    return { start: performance.timeOrigin, firstScreen, usable: Date.now() };
  })();
}

const visit = (context, host, address, lingerMs = 0) =>
  onFirstVisit(context, host.url, async (page) => {
    host.scripts.length = 0;
    await page.addInitScript(connectAtOnce, address);
    await page.goto(host.url, { waitUntil: 'commit' });
    const stages = await page.evaluate(() => window.stages);
    await page.waitForTimeout(lingerMs);
    return stages;
  });

const kilobytes = (scripts) => scripts.reduce((sum, { bytes }) => sum + bytes, 0) / 1000;

for (const [name, start] of Object.entries({ MCP: startModernMcp, A2A: startA2aAgent })) {
  bench(`First load, to ${name}`, async ({ context, site, serve, figure }) => {
    const { url } = await serve(start());
    const host = await serve(startStaticHost(site));
    const { firstScreen, usable } = await visit(context, host, url, 1500);
    const before = (time) => kilobytes(host.scripts.filter(({ askedAt }) => askedAt < time));
    figure('Gzipped script, to the first screen', before(firstScreen), ' kB');
    figure('Gzipped script, to a connection and its composer', before(usable), ' kB', 240);
    figure(
      'Gzipped script, fetched ahead for the first call',
      kilobytes(host.scripts) - before(usable),
      ' kB',
    );

    const times = [];
    for (let run = 0; run < 3; run++) times.push(await visit(context, host, url));
    const median = percentile(
      times.map((stages) => stages.usable - stages.start),
      0.5,
    );
    figure('To a connection and its composer, on loopback', median, ' ms');
    const slow = await visit(context, await serve(startStaticHost(site, SLOW_LINK)), url);
    figure('To the first screen, on a slow link', (slow.firstScreen - slow.start) / 1000, ' s');
    figure('To a connection and its composer, on a slow link', (slow.usable - slow.start) / 1000, ' s');
  });
}

bench('First load of MCP Inspector', async ({ context, flood, serve, figure }) => {
  bench.skip(!INSPECTOR);
  const { url } = await serve(startInspector(flood.url));
  await onFirstVisit(context, url, async (page) => {
    const bodies = [];
    page.on('response', (response) => response.url().endsWith('.js') && bodies.push(response.body()));
    await page.goto(url);
    await openToolInInspector(page, 'flood');
    const scripts = (await Promise.all(bodies)).map((body) => ({ bytes: gzipSync(body).length }));
    figure('Gzipped script, to a connection and a form', kilobytes(scripts), ' kB');
  });
});
