import { startMock } from './servers';
import { expect, test } from './support/fixtures';
import { mcpMock, requestsFor, sendResult, textResult } from './support/wire';

/** Connects to a tool with this schema. Gives a function that sends the form and returns what arrived. */
async function formFor({ app, serve }, inputSchema) {
  const handlers = {
    'tools/list': (received, res) => sendResult(res, received, { tools: [{ name: 'probe', inputSchema }] }),
    'tools/call': (received, res) => sendResult(res, received, textResult('ok')),
  };
  const server = await serve(startMock(mcpMock(handlers)));
  await app.connect(server.url);
  return async () => {
    await app.send();
    await app.expectState('completed');
    return requestsFor(server, 'tools/call').at(-1).body.params.arguments;
  };
}

const object = (properties, more = {}) => ({ type: 'object', properties, ...more });
const box = (app, name) => app.composer.getByRole('textbox', { name, exact: true });

test('case 11a: a nullable string has a text box and a null choice', async ({ app, serve }) => {
  const sent = await formFor(
    { app, serve },
    object({ city: { anyOf: [{ type: 'string' }, { type: 'null' }], default: null } }),
  );
  await box(app, 'city').fill('Oslo');
  expect(await sent()).toEqual({ city: 'Oslo' });
  await app.composer.getByRole('button', { name: 'Null' }).click();
  expect(await sent()).toEqual({ city: null });
});

test('case 11b: a union at the root sends only the branch that was picked', async ({ app, serve }) => {
  const branch = (kind, field) =>
    object({ kind: { const: kind }, [field]: { type: 'string' } }, { required: ['kind'] });
  const sent = await formFor({ app, serve }, { oneOf: [branch('mail', 'to'), branch('sms', 'number')] });
  await box(app, 'to').fill('a@example.invalid');
  await app.composer.getByRole('combobox', { name: 'Variant' }).selectOption({ index: 1 });
  await box(app, 'number').fill('007');
  expect(await sent()).toEqual({ kind: 'sms', number: '007' });
});

test('case 12: local references resolve, and recursive or dangling ones fall back to JSON', async ({
  app,
  serve,
}) => {
  const to = (path) => ({ $ref: `#/${path}` });
  const $defs = {
    order: object({ sku: { type: 'string' } }),
    size: { enum: ['S', 'L'] },
    tree: object({ child: to('$defs/tree') }),
  };
  const properties = {
    order: to('$defs/order'),
    size: to('$defs/size'),
    start: { type: 'string' },
    end: to('properties/start'),
    tree: to('$defs/tree'),
    lost: to('$defs/none'),
  };
  const sent = await formFor({ app, serve }, object(properties, { $defs, required: ['order', 'tree'] }));
  await box(app, 'sku').fill('A1');
  await app.composer.getByRole('combobox', { name: 'size' }).selectOption('L');
  await box(app, 'end').fill('12');
  await box(app, 'child').fill('{"child":{}}');
  await box(app, 'lost').fill('[1]');
  expect(await sent()).toEqual({
    order: { sku: 'A1' },
    size: 'L',
    end: '12',
    tree: { child: { child: {} } },
    lost: [1],
  });
});

test('case 13: absent, empty, false and 0 differ, and a default is only a hint', async ({ app, serve }) => {
  const properties = {
    q: { type: 'string' },
    n: { type: 'integer' },
    tags: { type: 'array', items: { type: 'string' } },
    flag: { type: 'boolean' },
    lang: { type: 'string', default: 'en' },
  };
  const sent = await formFor({ app, serve }, object(properties, { required: ['q'] }));
  await box(app, 'n').fill('5');
  await box(app, 'n').clear();
  await expect(box(app, 'lang')).toHaveAttribute('placeholder', /not sent.*default en/);
  expect(await sent()).toEqual({ q: '' });

  await box(app, 'n').fill('0');
  await app.composer.getByRole('combobox', { name: 'flag' }).selectOption('false');
  for (const empty of await app.composer.getByRole('button', { name: 'Empty' }).all()) await empty.click();
  expect(await sent()).toEqual({ q: '', n: 0, tags: [], flag: false, lang: '' });
});

test('case 14: broken JSON stops the form, the earlier value is not sent, and raw mode is offered', async ({
  app,
  page,
  serve,
}) => {
  const sent = await formFor({ app, serve }, object({ options: { type: 'object' } }));
  await box(app, 'options').fill('{"a":1}');
  expect(await sent()).toEqual({ options: { a: 1 } });
  await box(app, 'options').fill('{"a":2,}');
  await app.composer.getByRole('button', { name: 'Send' }).click();
  await expect(app.composer).toContainText('line 1, column 8');
  expect(await page.evaluate(() => window.wirelens.operations())).toHaveLength(1);
  await app.composer.getByRole('button', { name: 'Open in raw mode' }).click();
  await expect(box(app, 'Body')).toHaveValue(/"arguments":\{"options":\{"a":2,\}\}/);
});
