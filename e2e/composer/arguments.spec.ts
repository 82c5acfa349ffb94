import { startMock } from '../servers';
import { palette } from '../shell/palette';
import { expect, test } from '../support/fixtures';
import { answering, mcpMock, requestsFor, textResult } from '../support/wire';

const string = { type: 'string' };
const object = (properties, more = {}) => ({ type: 'object', properties, ...more });
const branch = (kind, field) => object({ kind: { const: kind }, [field]: string }, { required: ['kind'] });
const to = (path) => ({ $ref: `#/${path}` });

const SCHEMAS = {
  nullable: object({ city: { anyOf: [string, { type: 'null' }], default: null } }),
  union: { oneOf: [branch('mail', 'to'), branch('sms', 'number')] },
  references: object(
    {
      order: to('$defs/order'),
      size: to('$defs/size'),
      start: string,
      end: to('properties/start'),
      tree: to('$defs/tree'),
      lost: to('$defs/none'),
    },
    {
      $defs: {
        order: object({ sku: string }),
        size: { enum: ['S', 'L'] },
        tree: object({ child: to('$defs/tree') }),
      },
      required: ['order', 'tree'],
    },
  ),
  optional: object(
    {
      q: string,
      n: { type: 'integer' },
      tags: { type: 'array', items: string },
      flag: { type: 'boolean' },
      lang: { type: 'string', default: 'en' },
    },
    { required: ['q'] },
  ),
  nested: object(
    {
      lines: {
        type: 'array',
        items: object({ sku: string, qty: { type: 'integer' } }, { required: ['sku'] }),
      },
      sizes: { type: 'array', items: { type: 'integer' } },
      to: object({ city: string }, { required: ['city'] }),
    },
    { required: ['lines', 'sizes', 'to'] },
  ),
  freeform: object({ options: { type: 'object' } }),
  search: object(
    { q: string, count: { type: 'integer', minimum: 1 }, size: { enum: ['small', 'large'] } },
    { required: ['q'] },
  ),
};

/** As text, since JavaScript would round its numbers. */
const LONG_NUMBERS =
  '{"name":"numbers","inputSchema":{"type":"object","properties":{"id":{"type":"integer","default":1234567890123456789,"maximum":9223372036854775807},"shard":{"const":9007199254740993}},"required":["id","shard"]}}';

function listTools({ body }, res) {
  const tools = Object.entries(SCHEMAS).map(([name, inputSchema]) => JSON.stringify({ name, inputSchema }));
  res
    .writeHead(200, { 'content-type': 'application/json' })
    .end(`{"jsonrpc":"2.0","id":${body.id},"result":{"tools":[${tools.join()},${LONG_NUMBERS}]}}`);
}

async function fillForms({ app }, server) {
  const choose = (name, option) => app.composer.getByRole('combobox', { name }).selectOption(option);
  const lastCall = () => requestsFor(server, 'tools/call').at(-1);
  async function sent() {
    server.received.length = 0;
    await app.composer.getByRole('button', { name: 'Send' }).click();
    await expect.poll(lastCall, { intervals: [20] }).toBeDefined();
    return lastCall().body.params.arguments;
  }

  await test.step('a nullable string has a text box and a null choice', async () => {
    await app.pick('nullable');
    await app.field('city').fill('Oslo');
    expect(await sent()).toEqual({ city: 'Oslo' });
    await app.composer.getByRole('button', { name: 'Null' }).click();
    expect(await sent()).toEqual({ city: null });
  });

  await test.step('a union at the root sends only the branch that was picked', async () => {
    await app.pick('union');
    await app.field('to').fill('a@example.invalid');
    await choose('Variant', { index: 1 });
    await app.field('number').fill('007');
    expect(await sent()).toEqual({ kind: 'sms', number: '007' });
  });

  await test.step('local references resolve, and recursive or dangling ones fall back to JSON', async () => {
    await app.pick('references');
    await app.field('sku').fill('A1');
    await choose('size', 'L');
    await app.field('end').fill('12');
    await app.field('child').fill('{"child":{}}');
    await app.field('lost').fill('[1]');
    expect(await sent()).toEqual({
      order: { sku: 'A1' },
      size: 'L',
      end: '12',
      tree: { child: { child: {} } },
      lost: [1],
    });
  });

  await test.step('absent, empty, false and 0 differ, and a default is only a hint', async () => {
    await app.pick('optional');
    await app.field('n').fill('5');
    await app.field('n').clear();
    await expect(app.field('lang')).toHaveAttribute('placeholder', /not sent.*default en/);
    expect(await sent()).toEqual({});
    await expect(app.composer).toContainText('q: is required');

    await app.field('n').fill('0');
    await choose('flag', 'false');
    for (const empty of await app.composer.getByRole('button', { name: 'Empty' }).all()) await empty.click();
    expect(await sent()).toEqual({ q: '', n: 0, tags: [], flag: false, lang: '' });
  });

  await test.step('required arrays and objects are ready to fill, and what stays empty is not sent', async () => {
    await app.pick('nested');
    await expect(app.field('city')).toBeEmpty();
    await app.field('sku').pressSequentially('A1');
    for (const add of await app.button('Add item').all()) await add.click();
    await app.field('[1]').fill('7');
    expect(await sent()).toEqual({ lines: [{ sku: 'A1' }], sizes: [7] });
  });

  await test.step('a schema’s 64-bit numbers are shown and sent digit for digit', async () => {
    await app.pick('numbers');
    await expect(app.composer).toContainText('≤ 9223372036854775807');
    await sent();
    expect(lastCall().text).toContain('{"id":1234567890123456789,"shard":9007199254740993}');
  });

  await test.step('broken JSON stops the form, the earlier value is not sent, and raw mode is offered', async () => {
    await app.pick('freeform');
    await app.field('options').fill('{"a":1}');
    expect(await sent()).toEqual({ options: { a: 1 } });
    const { length } = await app.operations();
    await app.field('options').fill('{"a":2,}');
    await app.composer.getByRole('button', { name: 'Send' }).click();
    await expect(app.composer).toContainText('line 1, column 8');
    expect(await app.operations()).toHaveLength(length);
    await app.composer.getByRole('button', { name: 'Open in raw mode' }).click();
    await expect(app.field('Body')).toHaveValue(/"arguments":\{"options":\{"a":2,\}\}/);
  });
}

async function typeJson({ page, composer }, text) {
  await composer.getByRole('tab', { name: 'JSON' }).click();
  await composer.locator('[data-editor=monaco]').waitFor();
  await composer.getByRole('textbox', { name: 'Arguments as JSON' }).focus();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.insertText(text);
}

async function editAsJson({ app, page }, server) {
  const sentTexts = () => requestsFor(server, 'tools/call').map(({ text }) => text);

  await test.step('Monaco keeps its keys, and gets the focus back from the palette', async () => {
    await app.pick('search');
    await typeJson(app, ' ');
    await page.keyboard.type('?tw');
    await page.keyboard.press('ControlOrMeta+k');
    await expect(palette(page)).toBeVisible();
    await page.keyboard.press('Escape');
    await expect(app.field('Arguments as JSON')).toBeFocused();
    await page.keyboard.type('e');
    await expect(app.composer.locator('.monaco-editor')).toContainText('?twe');
    await page.keyboard.press('F6');
    await expect(page.getByRole('region', { name: 'Result' })).toBeFocused();
    expect(await app.operations()).toEqual([]);
    await typeJson(app, '{}');
    await app.composer.getByRole('tab', { name: 'Form' }).click();
  });

  await test.step('broken input is pointed at and never sent, while a schema violation only warns', async () => {
    await app.field('count').fill('1e');
    await app.button('Send').click();
    await expect(app.field('count')).toHaveAttribute('aria-invalid', 'true');
    await app.field('count').fill('0');
    await expect(app.composer).toContainText('at least 1');
    await app.send();

    await typeJson(app, '{"q":2,}');
    await app.button('Send').click();
    await expect(app.composer).toContainText('line 1, column 8');
    await expect.poll(sentTexts).toEqual([expect.stringContaining('"arguments":{"count":0}')]);
  });

  await test.step('Monaco completes from the tool’s schema, and sends on Ctrl+Enter', async () => {
    // That q is no string shows that Monaco's worker is running, and has the schema.
    await app.composer.locator('.squiggly-warning').first().waitFor();
    await typeJson(app, '{"q":"a","size":');
    await page.keyboard.press('Control+Space');
    await expect(page.locator('.suggest-widget .focused')).toContainText('"large"');
    await page.keyboard.press('Enter');
    await page.keyboard.insertText('}');
    await page.keyboard.press('ControlOrMeta+Enter');
    await expect.poll(() => sentTexts().slice(1)).toEqual([expect.stringContaining('"size":"large"')]);
  });

  await test.step('Monaco, the form and the preview stay in step, digit for digit', async () => {
    await typeJson(app, '{"q":"valves","count":9007199254740993}');
    await app.composer.getByRole('tab', { name: 'Form' }).click();
    await expect(app.field('count')).toHaveValue('9007199254740993');
    await app.composer.getByRole('combobox', { name: 'size' }).selectOption('large');
    await app.composer.getByRole('tab', { name: 'Wire preview' }).click();
    const body = app.composer.locator('pre').last();
    await expect(body).toContainText('"size": "large"');
    const previewed = (await body.innerText()).replace(/\s/g, '');
    await app.send();
    await expect.poll(() => sentTexts().slice(2)).toEqual([previewed]);
    expect(previewed).toContain('{"q":"valves","count":9007199254740993,"size":"large"}');
  });

  await test.step('what was typed is kept for each tool', async () => {
    await app.composer.getByRole('tab', { name: 'Form' }).click();
    await app.field('q').fill('never sent');
    await app.pick('nullable');
    await app.pick('search');
    await expect(app.field('q')).toHaveValue('never sent');
  });
}

test('arguments are edited in a form or as JSON', async ({ app, page, serve }) => {
  const server = await serve(
    startMock(mcpMock({ 'tools/list': listTools, 'tools/call': answering(textResult('ok')) })),
  );
  await app.connectByScript(server.url);
  await test.step('the form and the JSON editor hold the same arguments', () =>
    editAsJson({ app, page }, server));
  await test.step('a form sends what was filled in, whatever its schema', () => fillForms({ app }, server));
});
