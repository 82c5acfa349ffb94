/** src/core/workspace/resume.test.ts has streams and plain calls, and new-tab.spec.ts a session's id. */
import { startA2aAgent, startMock, startModernMcp, startSessionMcp } from '../servers';
import { logEvent } from '../servers/flood/wire';
import { expect, test } from '../support/fixtures';
import { Screen } from '../support/screen';
import { readDatabase, untilStored } from '../support/storage';
import { mcpMock, openStream, requestsFor } from '../support/wire';
import { reconnect } from './reconnect';

const TOKEN = 'planted-bearer-4f9a2c71e8';

test('a reload sends nothing, and Reconnect picks up what can be picked up', async ({ app, page, serve }) => {
  const [agent, server] = [await serve(startA2aAgent()), await serve(startModernMcp())];
  await app.connectByScript(server.url);
  const mcpQuestion = app.cardOf(await app.callByScript('job', { steps: 0 }));
  await app.connectByScript(agent.url);
  const a2aQuestion = app.cardOf(await app.messageByScript('ask'));
  const guarded = await serve(startSessionMcp({ token: TOKEN }));
  await app.bearerToken.fill(TOKEN);
  await app.connect(guarded.url);
  for (const card of [mcpQuestion, a2aQuestion]) await app.expectState('input-required', card);
  for (const text of ['input_required', 'INPUT_REQUIRED', 'confirm_aside']) await untilStored(page, text);
  await app.connections.getByRole('button').first().click();
  const [before, sent] = [await app.rows(), agent.received.length];
  await page.reload();

  await test.step('the rows are back, and nothing is sent until Reconnect', async () => {
    await expect(a2aQuestion).toContainText('May I go ahead?');
    await expect(app.composer).toBeVisible();
    await expect(app.field('Message')).toBeHidden();
    const restored = await app.rows();
    const shared = Math.min(before.length, restored.length);
    expect(restored.slice(0, shared)).toEqual(before.slice(0, shared));
    await expect(app.button('Reconnect')).toBeVisible();
    expect(agent.received).toHaveLength(sent);
  });

  await test.step('a token is asked for again, and no stand-in is sent', async () => {
    await expect(app.bearerToken).toHaveValue('');
    await app.button('Reconnect').click();
    await expect(app.alert).toContainText('401');
    await page.getByRole('textbox', { name: /^Authorization for/ }).fill(TOKEN);
    await reconnect(app, 3);
    await app.expectState('completed', app.cardOf(await app.callByScript('add', { a: 1, b: 2 })));
    expect(requestsFor(guarded, 'tools/call')).toHaveLength(1);
    expect(JSON.stringify(guarded.received)).not.toContain('MASKED');
    expect(new Set((await app.exported('wirelens')).match(/Bearer MASKED-\d+/g)).size).toBe(1);
  });

  await test.step('the questions of an A2A task and of a 2026 MCP task can be answered', async () => {
    await mcpQuestion.getByRole('textbox', { name: 'value' }).fill('go');
    for (const card of [mcpQuestion, a2aQuestion]) {
      await app.press('Approve', card);
      await app.expectState('completed', card);
    }
    await expect(app.connections.getByRole('listitem')).toHaveCount(3);
  });
});

const captureId = (page) => page.evaluate(() => sessionStorage.getItem('wirelens capture'));

/** Fills more than a segment of the store at once, and then keeps it writing. */
function streamWithoutEnd(_, res) {
  let seq = 0;
  const send = (length) => res.write(Array.from({ length }, () => logEvent(++seq, 1000)).join(''));
  openStream(res);
  send(420);
  const timer = setInterval(send, 10, 4);
  res.on('close', () => clearInterval(timer));
}

/** Resolves to the capture's id once the store has its second segment. */
async function floodInto(tab, server) {
  await tab.connectByScript(server.url);
  await tab.callByScript('probe');
  const id = await captureId(tab.page);
  const storedRows = async () =>
    new Map((await readDatabase(tab.page, ['captures'])).stores.captures).get(id)?.rows ?? 0;
  await expect.poll(storedRows, { intervals: [100] }).toBeGreaterThan(450);
  return id;
}

async function expectNoGap(tab, site, id) {
  // The browser lets go of the earlier tab's lock in its own time.
  await expect.poll(() => tab.page.evaluate(async () => (await navigator.locks.query()).held)).toEqual([]);
  await tab.page.goto(site.url);
  expect(await tab.operations()).toHaveLength(1);
  expect(await captureId(tab.page)).toBe(id);
  const { total, rows } = await tab.page.evaluate(async () => {
    const filter = 'method:notifications/message';
    const counted = await window.wirelens.rows({ filter, limit: 0 });
    return window.wirelens.rows({ filter, offset: counted.total - 1 });
  });
  expect(total).toBeGreaterThanOrEqual(400);
  expect(rows[0].text).toContain(`seq=${total} `);
}

test('a tab that ends in mid-write leaves a capture without a gap', async ({ browser, site, serve }) => {
  const server = await serve(startMock(mcpMock({ 'tools/call': streamWithoutEnd })));
  // A context of its own, so that killing its process harms no other test.
  const context = await serve(browser.newContext());
  async function newTab() {
    const page = await context.newPage();
    await page.goto(`${site.url}icon.svg`);
    return new Screen(page);
  }
  let tab = await newTab();
  await tab.page.goto(site.url);

  await test.step('closed', async () => {
    const id = await floodInto(tab, server);
    const closing = tab.page;
    tab = await newTab();
    await closing.close();
    await expectNoGap(tab, site, id);
  });

  await test.step('killed', async () => {
    await tab.button('Start afresh').click();
    await expect(tab.timeline).toHaveAttribute('aria-rowcount', '1');
    const id = await floodInto(tab, server);
    const session = await context.newCDPSession(tab.page);
    const crashed = tab.page.waitForEvent('crash');
    void session.send('Page.crash').catch(() => {});
    await crashed;
    await tab.page.close();
    await expectNoGap(await newTab(), site, id);
  });
});
