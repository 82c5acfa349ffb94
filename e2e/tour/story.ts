import { expect as expectBriefly, type Locator } from '@playwright/test';
import { command } from '../shell/palette';
import type { Screen } from '../support/screen';

const expect = expectBriefly.configure({ timeout: 20_000 });

export interface Narrator {
  /** Resolves once there has been time to read it. */
  say(caption: string): Promise<unknown>;
  type(field: Locator, text: string): Promise<unknown>;
  /** The screen is worth a picture of this name. */
  picture(name: string): Promise<unknown>;
}

const CHAPTERS = [
  connect,
  call,
  cancel,
  hold,
  steer,
  approve,
  watch,
  readFinding,
  audit,
  delegate,
  release,
  follow,
];

/** A buyer gets a quote for 480 valves from the demo's servers. Each step checks what it shows. */
export async function playStory(ui: Screen, narrator: Narrator) {
  for (const chapter of CHAPTERS) await chapter(ui, narrator);
}

const pickServer = (ui, name) => ui.connections.getByRole('button', { name: new RegExp(`^${name}`) }).click();
const result = (ui) => ui.page.getByRole('region', { name: 'Result' });
const conversation = (ui) => ui.page.getByRole('log', { name: 'Conversation' });

async function connect(ui, { say }) {
  await say('A customer wants a quote for 480 valves. Connect to the servers that can make one.');
  await ui.button('Try the demo').click();
  await expect(ui.connections).toContainText(/quote-tools.*MCP.*pricing-agent.*A2A/);
  await expect(ui.connections.getByRole('button', { pressed: true })).toContainText('quote-tools');
  await say('One speaks MCP, the others A2A. All were detected, and every request is a row.');
}

async function call(ui, { say }) {
  await say('Call a tool. Its form is made from its schema.');
  await ui.call('price_tiers', { qty: 480 });
  await result(ui).getByRole('tab', { name: 'Table' }).click();
  await expect(result(ui).getByRole('grid')).toContainText('11.4');
  await say('Result shows rows of data as a table, and any JSON as a tree.');
  await result(ui).getByRole('tab', { name: 'Tree' }).click();
  await expect(result(ui).getByRole('tree')).toContainText('11.40 a unit');
  await ui.row('price_tiers result').click();
  await expect(ui.detail.locator('[data-editor=monaco]')).toContainText('"result"');
  await say('The list price is 11.40. A row shows its frame as it came over the wire.');
}

async function cancel(ui, { say }) {
  await ui.call('check_suppliers');
  await expect(ui.card).toContainText('Searching the catalog');
  await say('Watch a slow call report its progress, and cancel it.');
  await ui.press('Cancel');
  await expect(ui.card).toHaveAttribute('data-state', 'canceled');
  await say('The card claims only what was seen: the signal is out.');
}

async function hold(ui, { say, picture }) {
  await ui.call('hold_stock', { qty: 480 });
  await expect(ui.card).toHaveAttribute('data-state', 'input-required');
  await say('This tool asks before it holds stock. Its card waits while you look at the price again.');
  await ui.pick('price_tiers');
  await ui.cards.getByRole('heading', { name: 'price_tiers' }).click();
  await result(ui).getByRole('tab', { name: 'Tree' }).click();
  await ui.row('price_tiers result').click();
  await expect(result(ui).getByRole('tree')).toContainText('11.40 a unit');
  await picture('screen');
  await ui.press('Approve');
  await expect(ui.card).toHaveAttribute('data-state', 'completed');
}

async function steer(ui, { say, type }) {
  await pickServer(ui, 'pricing-agent');
  await say('Have the agent negotiate, and steer it while it works.');
  await ui.message('Negotiate 480 × VLV-220');
  await expect(conversation(ui)).toContainText('Opening offers');
  await type(ui.card.getByRole('textbox', { name: 'Reply' }), 'Prefer delivery before March');
  await ui.press('Steer');
  await say('The same task goes on, and turns to the supplier who delivers first.');
  await expect(ui.card).toContainText('The best offer is 10.85 a unit, delivered 20 February. Accept it?');
}

async function approve(ui, { say, picture }) {
  await expect(ui.card).toHaveAttribute('data-state', 'input-required');
  await ui.row(/statusUpdate.*input-required/).click();
  await expect(ui.detail.locator('[data-editor=monaco]')).toContainText('statusUpdate');
  await expect(conversation(ui)).toContainText(/Prefer delivery before March.*Accept it\?/s);
  await picture('conversation');
  await say('It is down to 10.85, and waits for you. Approve the order.');
  await ui.press('Approve');
  await expect(conversation(ui)).toContainText('Order placed.');
  await say('The order is placed. The conversation keeps every turn, each linked to its rows.');
}

async function watch(ui, { say }) {
  await ui.pickLayout('Watch');
  await ui.showOverview('Lanes');
  // A mark has a label only where there is room, which depends on the pace.
  await expect(ui.page.getByRole('region', { name: 'Lanes' }).getByTitle(/^steer/)).toBeAttached();
  await say(
    'Watch puts the timeline in the middle. A lane shows the work, the steer, the wait and your answer.',
  );
}

async function readFinding(ui, { say, picture }) {
  await pickServer(ui, 'quote-tools');
  await say('Freight is left. This tool has a bug, put there on purpose.');
  await ui.call('estimate_freight');
  await expect(ui.card).toContainText('Road: 168.00');
  await ui.showOverview('Findings');
  const findings = ui.page.getByRole('list', { name: 'Found' }).getByRole('listitem');
  await expect(findings).toHaveText([/mcp-progress-not-rising/]);
  await findings.getByRole('button', { name: 'Show the row' }).click();
  await expect(ui.detail.locator('[data-editor=monaco]')).toContainText('"progress"');
  await picture('finding');
  await say(
    'The call worked, but its progress ran backwards. The finding gives the rule, the row and the fix.',
  );
}

async function audit(ui, { say }) {
  await ui.showOverview('Audit');
  await say('Can this server run behind a load balancer? The audit lists its probes before it sends any.');
  await ui.button('Run the audit').click();
  await expect(ui.button('Audit again…')).toBeVisible();
  const verdict = ui.page.getByRole('region', { name: 'Verdict' });
  await expect(verdict.getByRole('heading')).toHaveText('round-robin is safe');
  await say('Round-robin is safe. Each statement says whether it was measured, and links to its rows.');
}

const quoteCard = (ui) => ui.cards.filter({ has: ui.page.getByRole('heading', { name: /^Quote 480/ }) });
const lanes = (ui) => ui.page.getByRole('region', { name: 'Lanes' });

async function delegate(ui, { say }) {
  await say('An agent can make all those calls itself. A tap before each server shows them.');
  await command(ui.page, 'watch a quote', 'Watch a quote');
  await expect(lanes(ui).getByRole('option', { name: /caused by Quote 480.*by traceparent/ })).toHaveCount(3);
  await say('Each call is nested under the task that caused it, by its traceparent.');
  await expect(quoteCard(ui)).toHaveAttribute('data-state', 'input-required');
  await say('The pricing agent’s question has come up to you. Your answer goes back down.');
  await ui.press('Approve', quoteCard(ui));
}

async function release(ui, { say, picture }) {
  const held = ui.page.getByRole('region', { name: 'Held' });
  await expect(held).toContainText(/hold_stock.*quoting-agent.*quote-tools/s);
  await ui.row('tools/call hold_stock').last().click();
  await expect(ui.detail.locator('[data-editor=monaco]')).toContainText('hold_stock');
  await expect(held.getByRole('button', { name: 'Forward' })).toBeEnabled();
  await picture('hops');
  await say('A rule holds the agent’s next call. You can edit it, answer it or drop it. Forward it.');
  await held.getByRole('button', { name: 'Forward' }).click();
  await expect(quoteCard(ui)).toContainText('Hold 480 × VLV-220?');
  await ui.press('Approve', quoteCard(ui));
  await expect(quoteCard(ui)).toHaveAttribute('data-state', 'completed');
}

async function follow(ui, { say }) {
  await ui.showOverview('Sequence');
  await ui.button('Everything').click();
  const arrows = ui.page.getByRole('listbox', { name: 'Arrows' });
  await arrows.press('End');
  await expect(
    arrows.getByRole('option', { name: /^quote-tools to quoting-agent.*Holding 480/ }),
  ).toBeVisible();
  await say('Sequence gives each party a lifeline, so you can follow the answer back to you.');
  await say('Now paste the address of your own server.');
}
