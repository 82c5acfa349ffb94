import { readFile } from 'node:fs/promises';
import { startA2aAgent, startMock, startSessionMcp } from '../servers';
import { expect, test } from '../support/fixtures';
import { random } from '../support/masking/secret-corpus';
import { lastingText, startNewCapture, storedText, untilKept, untilStored } from '../support/storage';
import { mcpMock, requestsFor, sendResult, textResult } from '../support/wire';

test.use({ withoutMonaco: true });

const FORMATS = ['wirelens', 'har', 'otlp'];
const planted = (place) => `planted-${place}-4f9a2c71e8`;
const wouldAsk = (page) =>
  page.evaluate(() => !dispatchEvent(new Event('beforeunload', { cancelable: true })));

async function closeWhileMasking(app, page) {
  await app.callByScript('probe', { note: planted('late') });
  await untilStored(page, planted('late'));
  await expect(page.getByText('Kept in this browser')).toBeVisible();
  // Masking cannot end while this transaction holds the database.
  await page.evaluate(async () => {
    const opening = indexedDB.open('wirelens');
    await new Promise((resolve) => opening.addEventListener('success', resolve));
    const batches = opening.result.transaction('batches', 'readwrite').objectStore('batches');
    const hold = () => window.isReleased || batches.count().addEventListener('success', hold);
    hold();
  });
  await app.callByScript('probe', { password: planted('late') });
  await expect.poll(() => wouldAsk(page)).toBe(true);
  await expect(page.getByText('Keeping…')).toBeVisible();
  const asked = page.waitForEvent('dialog');
  await page.close({ runBeforeUnload: true });
  await (await asked).dismiss();

  await page.evaluate(() => (window.isReleased = true));
  await expect(page.getByText('Kept in this browser')).toBeVisible();
  expect(await wouldAsk(page)).toBe(false);
  expect(await lastingText(page)).not.toContain(planted('late'));
}

async function plantEverywhere({ app, page, serve }) {
  const server = await serve(
    startMock(
      mcpMock({
        'tools/call': (received, res) => {
          const { headers, path } = received;
          const tokens = { access_token: planted('access'), refresh_token: planted('refresh') };
          const echo = `You sent ${headers.authorization} and ${headers['x-tenant']} to ${path}.`;
          res.setHeader('X-Auth-Token', planted('response'));
          sendResult(res, received, { ...textResult(echo), structuredContent: tokens });
        },
      }),
    ),
  );
  const sessions = await serve(startSessionMcp());
  await app.connectByScript(sessions.url);
  await app.callByScript('add', { a: 1, b: 2 });

  await app.bearerToken.fill(planted('bearer'));
  await app.setOptions({ 'Extra headers': `X-Api-Key: ${planted('key')}\nX-Tenant: ${planted('custom')}` });
  await app.connect(`${server.url}/mcp?token=${planted('query')}`);
  await app.callByScript('probe', { password: planted('argument') });
  await expect(app.card).toContainText(`You sent Bearer ${planted('bearer')}`);
  await untilStored(page, 'You sent Bearer MASKED-');
  await untilKept(page);

  const session = requestsFor(sessions, 'tools/call')[0].headers['mcp-session-id'];
  const secret = new RegExp(`.{0,60}(planted|4f9a2c71e8|${session})`);
  expect(secret.exec(await lastingText(page))).toBeNull();
  // The tab keeps payload values and the session's id until it is closed.
  expect(await storedText(page)).not.toMatch(/planted-(bearer|key|custom|query|response)/);
  for (const format of FORMATS) expect(secret.exec(await app.exported(format))).toBeNull();

  const file = await app.exported('wirelens');
  const [, standIn] = /"Authorization","Bearer (MASKED-\d+)"/.exec(file);
  expect(file).toMatch(new RegExp(`You sent Bearer ${standIn}\\*`));

  await test.step('the tab asks before it closes, only while it is masking a late secret', () =>
    closeWhileMasking(app, page));
}

async function copyLastCall(app, page) {
  await app.row('tools/call').first().click();
  await app.button('Reuse').click();
  await page.getByRole('menuitem', { name: 'Copy as curl', exact: true }).click();
  await expect(page.getByText('Copied as curl. Left out: Authorization, api_key.')).toBeVisible();
  await expect
    .poll(() => page.evaluate(() => navigator.clipboard.readText()))
    .toContain('"api_key":"MASKED-2"');

  await app.button('Copy').click();
  await expect(page.getByText('Copied the payload. Left out: api_key.')).toBeVisible();
}

async function copyAndExport({ app, page, serve }) {
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  const [code, other] = [random(28), random(28)];
  const answer = textResult(`DB_PASSWORD="hunter2"\nWrite down ${code}\nThe spare is ${other}`);
  const server = await serve(
    startMock(mcpMock({ 'tools/call': (received, res) => sendResult(res, received, answer) })),
  );
  await app.connectByScript(server.url, { headers: { Authorization: 'Bearer my-secret-token' } });
  await app.callByScript('probe', { api_key: 'tangerine' });
  await test.step('a copy names what it left out', () => copyLastCall(app, page));

  await app.connectByScript((await serve(startA2aAgent())).url);
  await app.messageByScript('Quote for Initech');
  await app.expectState('completed');
  const { taskId } = JSON.parse((await app.rows('artifact')).at(-1).text).result.artifactUpdate;
  const list = page.getByRole('region', { name: 'Masked', exact: true });

  await test.step('the panel lists what is masked, and masks more by key and by value', async () => {
    await app.button('Export').click();
    await expect(list).toContainText(/MASKED-1\s*Authorization, \d+ times/);
    await page.getByRole('textbox', { name: 'Also mask these keys' }).fill('taskId');
    await page.getByRole('textbox', { name: 'Also mask these values' }).fill('Initech');
    await expect(list).toContainText('your value');
    await expect(list).toContainText('taskId');
  });

  await test.step('it offers to mask what only looks secret', async () => {
    const left = page.getByRole('region', { name: 'May be secret' });
    await expect(left).toContainText(`Write down ${code}`);
    await left.getByRole('button', { name: `Mask ${code}` }).click();
    await expect(list).toContainText(/your value.*your value/s);
    await expect(left).not.toContainText(code);
    const [download] = await Promise.all([page.waitForEvent('download'), app.button('Download').click()]);
    const file = await readFile(await download.path(), 'utf8');
    expect(file).not.toMatch(new RegExp(`hunter2|tangerine|my-secret-token|${code}`));
    expect(file).toContain(other);
    await page.keyboard.press('Escape');
  });

  await test.step('a script masks more too, in every format, and the file opens', async () => {
    const mask = { keys: ['taskId'], values: ['Initech'] };
    for (const format of FORMATS)
      expect(await app.exported(format, { mask })).not.toMatch(new RegExp(`Initech|${taskId}`));
    await app.openFile('masked.wirelens', await app.exported('wirelens', { mask }));
    await expect(app.connections).toContainText('recorded');
    await app.expectState('completed');
    await app.button('Export').click();
    await expect(list).toContainText(/MASKED-\d+\s*Authorization/);
  });
}

test('a secret is in no store, copy or export', async ({ app, page, serve }) => {
  await test.step('a planted credential is nowhere in storage or in any export', () =>
    plantEverywhere({ app, page, serve }));
  await startNewCapture(app);
  await test.step('a copy and an export say what they leave out, and an export masks more on request', () =>
    copyAndExport({ app, page, serve }));
});
