import { startMock } from '../servers';
import { expect, test } from '../support/fixtures';
import {
  answering,
  event,
  greeting,
  mcpMock,
  openStream,
  requestsFor,
  sendResult,
  textResult,
} from '../support/wire';

const object = (properties, required = []) => ({ type: 'object', properties, required });
const paging = (size) => object({ [size]: { type: 'integer', description: 'Orders per page' } });
const listOrders = (size) => ({
  name: 'list_orders',
  annotations: { readOnlyHint: true },
  inputSchema: object({ paging: paging(size), customer: { type: 'string' } }, ['customer']),
  outputSchema: object({ total: { type: 'number' } }),
});
const OTHERS = [
  { name: 'purge', annotations: { destructiveHint: true }, inputSchema: object({}) },
  { name: 'notes', inputSchema: object({ size: { description: 'Notes per page' } }) },
  ...Array.from({ length: 77 }, (_, index) => ({ name: `tool_${index}`, inputSchema: object({}) })),
];

test.use({ withoutMonaco: true });

test('finds a tool, calls it by keyboard, and calls it again from its card', async ({
  ui: app,
  site,
  page,
  serve,
}) => {
  let size = 'limit';
  const server = await serve(
    startMock(
      mcpMock({
        initialize: answering(greeting({ capabilities: { tools: {}, prompts: {} } })),
        'prompts/list': answering({ prompts: [{ name: 'reminder' }] }),
        'tools/list': (received, res) => sendResult(res, received, { tools: [...OTHERS, listOrders(size)] }),
        'tools/call': ({ body: { id } }, res) =>
          openStream(res).end(
            event({ method: 'notifications/tools/list_changed' }) + event({ id, result: textResult('Paid') }),
          ),
      }),
    ),
  );
  const sent = () => requestsFor(server, 'tools/call').map(({ body }) => body.params.arguments);
  const options = page.getByRole('listbox', { name: 'Catalog' }).getByRole('option');
  const { keyboard } = page;
  const cardsCode = new Promise((resolve) => void page.route('**/card-list-*.js', resolve));
  await page.goto(site.url);
  await app.connectByScript(server.url);
  await expect(options.nth(27)).toBeInViewport({ ratio: 1 });
  await expect(options.filter({ hasText: 'destructive' })).toHaveText(['purge destructive']);

  await test.step('a search leads to the tab that has its match', async () => {
    await keyboard.press('ControlOrMeta+p');
    await keyboard.type('remind\n');
    await expect(options).toHaveText(['reminder']);
    await app.showCatalog('Tools');
  });

  await test.step('a search says why each item matched, and Enter goes to the required field', async () => {
    await keyboard.press('ControlOrMeta+p');
    await keyboard.type('per page');
    await expect(options).toHaveText([/^notes.*size: Notes per page/, /^list_orders.*paging.limit: Orders/]);
    await keyboard.press('ArrowDown');
    await keyboard.press('Enter');
    await expect(app.field('customer')).toBeFocused();
    await expect(app.composer).toContainText('read-only');
    await keyboard.type('C-1');
    await app.field('limit').fill('500');
    size = 'count';
    await keyboard.press('ControlOrMeta+Enter');
  });

  await test.step('a call is counted only once its card is there', async () => {
    const tasks = page.getByRole('region', { name: 'Tasks' });
    await expect(page.getByRole('region', { name: 'Result' })).toContainText('Paid');
    await expect(tasks).toHaveText('Tasks');
    await (await cardsCode).continue();
    await expect(tasks).toContainText('1 ended');
    await expect(app.card).toContainText(/customer=C-1 paging=\{"limit":500\}.*Paid/);
  });

  await test.step('the draft outlives a change of schema, and what no longer fits is named', async () => {
    await expect(app.composer).toContainText('Not in the schema: paging.limit.');
    await app.button('Leave it out').click();
    await app.send();
    await app.composer.getByRole('tab', { name: 'Schema' }).click();
    await expect(app.composer.getByRole('figure', { name: 'Output' })).toContainText('"total"');
  });

  await test.step('a card is selected by key, and can be edited or sent again', async () => {
    await app.card.press('ArrowDown');
    await expect(app.cardOf('op1')).toHaveAttribute('aria-current', 'true');
    await app.button('Edit this call').click();
    await expect(app.field('limit')).toHaveValue('500');
    await app.button('Repeat this call').click();
    await expect(app.cardOf('op3')).toHaveAttribute('aria-current', 'true');
    const first = { customer: 'C-1', paging: { limit: 500 } };
    await expect.poll(sent).toEqual([first, { customer: 'C-1', paging: {} }, first]);
  });
});
