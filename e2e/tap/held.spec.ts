/** Held as its user meets it. src/core/engine/intercept has the other decisions, and src/cli/tap the other transports. */
import { startSessionMcp } from '../servers';
import { expect, test } from '../support/fixtures';
import { inspect } from '../support/inspect';
import { add, clientThrough } from './official-client';

// The plain editor that shows until Monaco has loaded takes the same text.
test.use({ withoutMonaco: true });

test('holds a client’s call from its row, edits it across a reload, and gates a tool', async ({
  ui,
  page,
  tapOn,
}) => {
  const tap = await tapOn(startSessionMcp());
  const client = await clientThrough(tap);
  await client.listTools();
  await add(client, 1, 2);
  await ui.open(await tap.pageUrl());
  await expect(ui.server).toContainText('Streamable HTTP');
  await ui.expectState('completed');
  const [rules, held] = ['Rules', 'Held'].map((name) => page.getByRole('region', { name }));
  const articles = held.getByRole('article');
  const button = (name, within = held) => within.getByRole('button', { name, exact: true });

  await test.step('one click makes the rule, and the edit outlives a reload', async () => {
    await ui.row('tools/call add').hover();
    await ui.button('Hold messages like this').click();
    await expect(rules.getByRole('listitem')).toHaveText('hold tool:add kind:request always');
    const sum = add(client, 20, 1);
    await expect(articles).toContainText('a=20 b=1');
    await expect(page).toHaveTitle(/^\(1\) Held/);
    await button('Edit').click();
    const editor = held.getByRole('textbox');
    await editor.fill((await editor.inputValue()).replace('"b": 1', '"b": 22'));
    await inspect(page, 'a held call', rules, held);
    await page.reload();
    await expect(editor).toHaveValue(/"b": 22/);
    await button('Forward').click();
    expect(await sum).toBe('42');
    await expect(held).toBeHidden();
    await rules.getByRole('button', { name: 'Remove the rule' }).click();
    await expect(rules.getByRole('listitem')).toHaveCount(0);
  });

  await test.step('the edit has a row with its difference, and Alt+C cancels a call', async () => {
    await ui.row('edited').click();
    await expect(page.getByRole('region', { name: 'Detail' })).toContainText(/arguments\.b.*1.*22/);
    const slow = client.callTool({ name: 'slow', arguments: { stepMs: 60_000 } }).catch(({ code }) => code);
    await expect(button('Cancel', ui.cards.first())).toBeVisible();
    await page.keyboard.press('Alt+C');
    expect(await slow).toBe(-32800);
    await expect(ui.cards.first()).toHaveAttribute('data-state', 'canceled');
  });

  await test.step('the gate holds a tool without hints, and a call that leaves moves no other', async () => {
    await rules.getByRole('switch', { name: 'Ask me before destructive tools' }).check();
    await expect(rules.getByRole('switch')).toHaveAttribute('aria-busy', 'false');
    const impatient = new AbortController();
    const abandoned = client
      .callTool({ name: 'add', arguments: { a: 3, b: 3 } }, impatient)
      .catch(() => 'gave up');
    await expect(articles).toHaveCount(1);
    const refused = add(client, 4, 4).catch(({ message }) => message);
    await button('Drop', articles.first()).hover();
    const second = articles.filter({ hasText: 'a=4' });
    const { y } = await second.boundingBox();
    impatient.abort();
    expect(await abandoned).toBe('gave up');
    await expect(held).toContainText('No longer held');
    expect((await second.boundingBox()).y).toBe(y);
    await button('Reply', second).click();
    await button('Error').click();
    await page.keyboard.press('ControlOrMeta+Enter');
    expect(await refused).toContain('The user refused this call.');
  });
  await client.close();
});
