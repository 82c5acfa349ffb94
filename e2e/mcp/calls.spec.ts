import { startMock, startModernMcp, startSessionMcp } from '../servers';
import { expect, test } from '../support/fixtures';
import { event, mcpMock, openStream, requestsFor, sendResult, textResult } from '../support/wire';

test.use({ withoutMonaco: true });

async function actFromCards({ app, serve }) {
  const { length: before } = await app.operations();
  const server = await serve(startModernMcp());
  await app.connect(server.url);
  await expect(app.connections).toContainText('MCP 2026-07-28');
  await expect(app.server).toContainText('Streamable HTTP');

  await test.step('calls a tool from its form', async () => {
    await app.call('add', { a: 2, b: 3 });
    await app.expectState('completed');
    await expect(app.row('result').last()).toContainText('5');
  });

  await test.step('cancels by closing the stream, and calls that unconfirmed', async () => {
    await app.callByScript('slow', { steps: 500, stepMs: 200 });
    await expect(app.card.getByRole('progressbar')).toBeVisible();
    await app.press('Cancel');
    await app.expectState('canceled');
    await expect(app.card).toContainText(/Cancel requested.*Unconfirmed/);
    await expect.poll(() => server.stopped).toEqual([{ tool: 'slow' }]);
    await app.row('closes the response stream').click();
    await expect(app.detail.getByRole('button', { name: 'stream closed by us' })).toBeVisible();
  });

  await test.step('approves an input round with what its form holds', async () => {
    await app.callByScript('confirm');
    await expect(app.card).toContainText('Approve this step?');
    await app.cardField('value').fill('ship');
    await app.press('Approve');
    await expect(app.card).toContainText('approved: ship');
    await expect(app.card).toHaveAttribute('data-operation', `op${before + 3}`);
  });

  await test.step('steers by editing one argument', async () => {
    await app.callByScript('slow', { steps: 500, stepMs: 200 });
    await expect(app.card).toContainText('cancel and call again with edited arguments');
    await expect(app.card.getByRole('progressbar')).toBeVisible();
    await app.cardField('steps').fill('1');
    await app.press('Steer');
    await expect(app.card).toContainText('slow done');
    expect(requestsFor(server, 'tools/call').at(-1).body.params.arguments).toEqual({ steps: 1, stepMs: 200 });
  });
}

/** Runs in the page. Ends once the text has changed three times in a row within half a second of the last. */
const untilTickingFast = (clock) =>
  new Promise((resolve) => {
    let [last, quickTicks] = [-Infinity, 0];
    new MutationObserver(() => {
      quickTicks = performance.now() - last < 500 ? quickTicks + 1 : 0;
      last = performance.now();
      if (quickTicks === 3) resolve();
    }).observe(clock, { characterData: true, childList: true, subtree: true });
  });

async function cancelInACrowd({ app, page, serve }) {
  const server = await serve(startSessionMcp());
  await app.connectByScript(server.url);
  await expect(app.connections.getByRole('button', { pressed: true })).toContainText('MCP 2025-11-25');
  await expect(app.server).toContainText('Streamable HTTP');
  const [first] = await page.evaluate(async () => {
    const { id } = (await window.wirelens.connections()).at(-1);
    // Quiet calls, so that no progress pushes the notes out of view.
    const params = { name: 'slow', arguments: { steps: 600, stepMs: 60_000 } };
    return Promise.all(Array.from({ length: 7 }, () => window.wirelens.request(id, 'tools/call', params)));
  });
  await expect(app.row('one is kept for Cancel')).toHaveCount(3);
  // Four go out at once, and a fifth when the stream that only listens has given way.
  await expect.poll(() => requestsFor(server, 'tools/call')).toHaveLength(5);
  await app.press('Cancel', app.cardOf(first));
  await expect.poll(() => server.stopped).toEqual([{ tool: 'slow' }]);
  await expect.poll(() => requestsFor(server, 'tools/call')).toHaveLength(6);
}

async function askInALowWindow({ app, page, serve }) {
  await page.setViewportSize({ width: 1366, height: 560 });
  await app.connectByScript((await serve(startSessionMcp())).url);
  await app.callByScript('confirm');
  await app.row('elicitation/create').filter({ hasNotText: 'Why?' }).click();
  await expect(app.card.getByRole('button', { name: 'Approve' })).toBeInViewport({ ratio: 1 });
  await page.setViewportSize({ width: 1440, height: 900 });
}

test('cards act on calls, and bear with servers that are silent, crowded or withdraw a question', async ({
  app,
  page,
  serve,
}) => {
  let stream, answerLate;
  const params = {
    message: 'Why?',
    requestedSchema: { type: 'object', properties: { reason: { type: 'string' } } },
  };
  function onCall(got, res) {
    if (got.body.params.arguments.isSilent) answerLate = () => sendResult(res, got, textResult('late'));
    else (stream = openStream(res)).write(event({ id: 'q', method: 'elicitation/create', params }));
  }
  await app.connectByScript((await serve(startMock(mcpMock({ 'tools/call': onCall })))).url);
  const silent = app.cardOf(await app.callByScript('probe', { isSilent: true }));

  await test.step('a withdrawn form is marked as expired, and keeps what was typed', async () => {
    await app.callByScript('probe');
    await app.cardField('reason').fill('a long story');
    stream.write(event({ method: 'notifications/cancelled', params: { requestId: 'q' } }));
    await expect(app.card).toContainText('Expired');
    await expect(app.cardField('reason')).toHaveValue('a long story');
    await expect(app.card.getByRole('button', { name: 'Approve' })).toHaveCount(0);
  });

  await test.step('a 2026 server is called, and its calls are cancelled, approved and steered', () =>
    actFromCards({ app, serve }));

  await test.step('a silent call shows its idle time, its clock runs, and its late result is kept', async () => {
    // Under reduced motion, which the tests ask for, it ticks only once a second.
    await page.emulateMedia({ reducedMotion: 'no-preference' });
    await page.workers()[0].evaluate(() => {
      const now = performance.now.bind(performance);
      performance.now = () => now() + 5000;
    });
    await expect(silent).toContainText('Silent for');
    await silent.locator('h3 + span').evaluate(untilTickingFast);
    await page.emulateMedia({ reducedMotion: 'reduce' });
    answerLate();
    await expect(silent).toContainText('late');
  });

  await test.step('a card’s buttons stay in sight in a low window', () =>
    askInALowWindow({ app, page, serve }));

  await test.step('a cancel gets through with more calls running than the browser has connections', () =>
    cancelInACrowd({ app, page, serve }));
});
