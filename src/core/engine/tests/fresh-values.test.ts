import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { changeLines } from '../../diff/change-lines';
import { compareResults, parseIgnored } from './compare';
import { expectationOf, updated } from './expectation';
import { FreshValues } from './fresh-values';
import { Handles } from './handles';
import { purposeOf } from './names';

const THEN = Date.parse('2026-08-03T09:15:27Z');
const NOW = Date.parse('2026-08-06T12:40:02Z');
const clocks = { recorded: [THEN, THEN + 50], now: [NOW, NOW + 50], sessionThen: THEN, sessionNow: NOW };
const [UUID, OTHER] = ['1b9d6bcd-bbfd-4b2d-9b5d-ab8dfbbd4bed', '6ec0bd7f-11c0-43da-975e-2a8ad9ebae0b'];

const fresh = (tool = 'find_order', handles = new Handles(), params = '{}') =>
  new FreshValues(handles, clocks, purposeOf(tool), params);
const iso = (time) => new Date(time).toISOString();
const HOUR = 3_600_000;

describe('what is new with every run', () => {
  it.each([
    ['id', 'anything', UUID, OTHER],
    ['id', 'text', `See /orders/${UUID}.`, `See /orders/${OTHER}.`],
    ['id', 'text', 'Handle: hold_7f3a9c', 'Handle: hold_e01b44'],
    ['id', 'requestId', '48201937', 'c0fe91ab'],
    ['id', 'text', 'Saved as 01J8ZK3V9Q4T7M2XW5RB6NHC0D', 'Saved as 01J8ZK41PS8E3FYG7A9KD2VQ5M'],
    ['id', 'nextCursor', 'eyJvIjoxMCwidCI6MTc4NX0=', 'eyJvIjoxMCwidCI6OTk5Mn0='],
    ['id', 'jobId', `job-${THEN}`, `job-${NOW}`],
    ['time', 'at', '2026-08-03T09:15:27.120Z', '2026-08-06T12:40:02.003Z'],
    ['time', 'text', 'until 2026-08-05T09:15:27Z.', 'until 2026-08-08T12:40:02Z.'],
    ['time', 'text', 'created at 11:15:27 AM', 'created at 12:40:02 PM'],
    ['time', 'text', 'Mon, 03 Aug 2026 09:15:27 GMT', 'Thu, 06 Aug 2026 12:40:02 GMT'],
    ['time', 'eta', '2026-08-10', '2026-08-13'],
    ['time', 'now', `${THEN}`, `${NOW}`],
    ['time', 'exp', `${THEN / 1000 + 3600}`, `${NOW / 1000 + 3600}`],
    ['time', 'updatedAt', '2026-08-01T00:00:00Z', '2026-08-05T08:00:00Z'],
    ['time', 'text', 'It took 12.5 ms', 'It took 9.75 ms'],
    ['time', 'text', 'Found 3 in 9ms', 'Found 3 in 20.4ms'],
    ['time', 'queryTimeMs', '6.2', '3'],
    ['time', 'at', '3.8.2026, 09:15:27', '6.8.2026, 12:40:02'],
    ['time', 'at', '03/08/2026, 11:15:27', '06/08/2026, 12:40:02'],
    ['time', 'at', 'August 3, 2026 at 9:15:27 AM', 'August 6, 2026 at 12:40:02 PM'],
    ['time', 'createdAt', '2026-08-01T07:12:45.120Z', '2026-07-30T16:02:11.003Z'],
    ['secret', 'text', 'Use MASKED-1******** now', 'Use sk.a/b+c=d.e12345 now'],
    ['time', 'blob', btoa('Made at 2026-08-03T09:15:27Z'), btoa('Made at 2026-08-06T12:40:02Z')],
  ])('is an ignored %s under %s: %s', (as, key, before, after) => {
    expect(fresh().excuse(before, after, key)).toBe(as);
  });

  it.each([
    ['price', '11.4', '11.9'],
    ['text', `Order ${UUID} costs $114.00`, `Order ${OTHER} costs $119.00`],
    ['text', 'Created order 17 valves', 'Created order 18 valves'],
    ['sku', 'VLV-220', 'VLV-221'],
    ['sku', UUID, OTHER],
    ['lines id', 'VLV-220', 'VLV-221'],
    ['productId', UUID, OTHER],
    ['customerId', '17', '18'],
    ['skuId', UUID, OTHER],
    ['text', 'SKU: 7f3a9c21', 'SKU: e01b4477'],
    ['text', 'Best match: B07XJ8C8F5', 'Best match: C19KD4M2Q7'],
    ['text', 'Ordered VLV-220', 'Ordered VLV-221'],
    ['count', `${THEN}`, `${NOW}`],
    ['modelId', 'gpt4turbo', 'gpt5turbo'],
    ['eta', '2026-09-01', '2026-09-02'],
    ['deliverBy', iso(THEN + 2 * HOUR), iso(NOW + 5 * HOUR)],
    ['exp', `${THEN / 1000 + 900}`, `${NOW / 1000 + 1800}`],
    ['text', 'Ready at 11:15:27', 'Ready at 15:25:02'],
    ['issued', '2026-03-01', '2026-04-01'],
    ['createdAt', '2024-03-01T10:00:00Z', '2023-03-01T10:00:00Z'],
    ['processingTimeDays', '3', '10'],
    ['text', 'We took $114', 'We took $119'],
    ['text', 'Retry in 30 seconds', 'Retry in 60 seconds'],
    ['tokens', '100', '50'],
    ['text', 'Quote: 1200eur', 'Quote: 3459eur'],
    ['text', 'Refund EUR120', 'Refund EUR457'],
    ['text', 'Ships from wh-2', 'Ships from wh-3'],
    ['customerId', UUID, OTHER],
    ['payTo', `0x${'5a'.repeat(20)}`, `0x${'e7'.repeat(20)}`],
    ['opensAt', '2026-09-01T10:00:00Z', '2026-09-01T10:30:00Z'],
    ['text', 'Opens at 10:00:00', 'Opens at 10:30:00'],
    ['text', `File ${'a1'.repeat(32)}`, `File ${'b2'.repeat(32)}`],
    ['data', 'iVBORw0KGgoAAAANSUhEUgAA/x9Qz81LmN3pQ7rS5tU2', 'iVBORw0KGgoAAAANSUhEUgAA/k4Jd72HgF6dS9aP1oI8'],
    ['text', 'Created order V1StGXR8_Z', 'Created order undefined'],
    ['text', 'Order a7Kq9xPz2m', 'Order processing'],
    ['text', 'Opened task fixLoginBug', 'Opened task addDarkMode'],
    ['text', 'Started job nightly_v2', 'Started job release_v3'],
    ['text', 'Saved as iPhone15Pro', 'Saved as Pixel8ProXL'],
    ['text', 'Saved as Q3_Report', 'Saved as Q4_Budget'],
    ['text', 'Saved as VLV-220-AB', 'Saved as PMP-871-XC'],
    ['text', 'For customer V1StGXR8_Z', 'For customer k-9QwZx2Lp'],
    ['text', 'Watch dQw4w9WgXcQ', 'Watch 9bZkp7q19f0'],
    ['text', 'Order V1StGXR8_Z has 2 lines', 'Order k-9QwZx2Lp has 3 lines'],
    ['text', `Got ${UUID}`, `Got ${OTHER} and more`],
  ])('is never a changed %s, even from a call that creates: %s', (key, before, after) => {
    expect(fresh('create_order').excuse(before, after, key)).toBeUndefined();
  });

  it.each([
    ['create_order', 'orderId', '17', '18'],
    ['create_order', 'items id', UUID, OTHER],
    ['create_customer', 'customerId', UUID, OTHER],
    ['open_ticket', 'text', 'Opened ticket #17', 'Opened ticket #18'],
    ['checkout', 'text', 'Order placed: ord-7308.', 'Order placed: ord-5144.'],
    ['send_invoice', 'invoiceNumber', '3107', '7498'],
    ['send_invoice', 'ref', 'INV-2027-8369', 'INV-2027-1546'],
    ['book_table', 'confirmationCode', 'MDEFDA', 'CPAQ8A'],
    ['checkout', 'orderId', 'BtXV-rb7TU', 'Pes2Q2xegI'],
    ['reorder', 'orderId', '17', '18'],
    ['', 'text', 'Done! I ordered them as ORD-7308', 'Done! I ordered them as ORD-7309'],
    ['get_stats', 'requestId', 'req-4912', 'req-7246'],
  ])('is an id that “%s” has made, under %s: %s', (tool, key, before, after) => {
    expect(fresh(tool).excuse(before, after, key)).toBe('id');
  });

  it.each([
    ['find_order', 'orderId', '17', '18'],
    ['get_open_orders', 'text', 'ord-7308', 'ord-7309'],
    ['find_order', 'id', 'VLV-220', 'VLV-221'],
    ['best_match', 'id', '17', '18'],
    ['', 'text', 'You should order VLV-220', 'You should order VLV-221'],
  ])('is no id that “%s” has only found, under %s: %s', (tool, key, before, after) => {
    expect(fresh(tool).excuse(before, after, key)).toBeUndefined();
  });

  it.each([
    ['create_order', 'Created order @.'],
    ['create_order', 'Done: ord_@'],
    ['add_note', 'Note @ added'],
    ['save_note', 'Saved as @'],
    ['', 'Your id is @'],
  ])('is a nanoid of ten characters from “%s”, all but once in 200 runs: %s', (tool, prose) => {
    const unit = fc.constantFrom(
      ...'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-'.split(''),
    );
    const text = fc.string({ unit, minLength: 10, maxLength: 10 }).map((id) => prose.replace('@', id));
    const runs = fc.sample(fc.tuple(text, text), { seed: 1, numRuns: 600, unbiased: true });
    expect(runs.filter(([a, b]) => fresh(tool).excuse(a, b, 'text') !== 'id').length).toBeLessThanOrEqual(3);
  });

  it('is not another counter than the request named', () => {
    const handles = new Handles();
    fresh('checkout', handles).excuse('ord-1', 'ord-5', 'text');
    expect(
      fresh('add_line', handles, '{"order":"ord-1"}').excuse('ord-1', 'ord-6', 'orderId'),
    ).toBeUndefined();
    expect(fresh('add_line', handles, '{"orderId":17}').excuse('17', '18', 'orderId')).toBeUndefined();
  });

  it('is not an id that the client wrote, or one that comes back as another', () => {
    const values = fresh();
    values.handles.carriedInto(JSON.stringify({ id: UUID }), values.purpose);
    expect(values.excuse(UUID, OTHER, 'id')).toBeUndefined();
    expect(values.excuse('hold_7f3a9c', 'hold_e01b44', 'handle')).toBe('id');
    expect(values.excuse('hold_7f3a9c', 'hold_99d2c0', 'handle')).toBeUndefined();
  });
});

it('carries a handle into JSON, JSON in text and prose, and a number only where it is an id', () => {
  const values = fresh('create_order', new Handles({ MASKED_1: 'a"b', MASKED_PIN: '1234' }));
  values.excuse(UUID, OTHER, 'id');
  values.excuse('17', '18', 'id');
  const request = (id, number, secret, pin) =>
    `{"a":"${id}","b":"Find\\n${id}.","orderId":${number},"qty":17,"big":9007199254740993,"pin":${pin},"c":${JSON.stringify(JSON.stringify({ id, secret }))}}`;
  expect(values.handles.carriedInto(request(UUID, 17, 'MASKED-1**', '-0e0'), values.purpose)).toBe(
    request(OTHER, 18, 'a"b', 1234),
  );
});

it.each([
  ['get_order', '{"arguments":{"id":1}}', '{"arguments":{"id":41}}'],
  ['cancel', '{"id":"1"}', '{"id":"41"}'],
  ['', '{"text":"Cancel order #1, all 1 of it"}', '{"text":"Cancel order #41, all 1 of it"}'],
  ['shop_delete_customer', '{"arguments":{"id":1}}'],
  ['create_order', '{"customerId":1,"items":[{"id":1,"qty":1}],"ship":{"to":{"id":1}}}'],
])('gives the new number of order 1 only to that order, in “%s”', (tool, request, sent = request) => {
  const values = fresh('shop_create_order');
  values.excuse('1', '41', 'text id');
  expect(values.handles.carriedInto(request, purposeOf(tool))).toBe(sent);
});

describe('an expect', () => {
  const sample = { span: clocks.recorded, purpose: purposeOf('get_order'), params: '{}' };
  const left = (value, key) => JSON.parse(expectationOf(JSON.stringify({ [key]: value }), true, sample))[key];

  it('leaves open a time that follows the clock, and keeps one that was chosen', () => {
    for (const time of [iso(THEN), iso(THEN + HOUR / 6), iso(THEN + 48 * HOUR)])
      expect(left(time, 'until')).toBe('<any>');
    for (const time of ['2026-09-01T10:07:25Z', '2026-09-01T23:59:59Z', '2026-08-10'])
      expect(left(time, 'until')).toBe(time);
    expect(left('2026-03-01', 'issued')).toBe('2026-03-01');
  });

  it('leaves open a short id, also one with a dash or with no digit', () => {
    for (const id of ['Kq-WxPzbRt', 'hGfTrw_Q7x']) expect(left(`Order ${id}`, 'text')).toBe('Order <any>');
    expect(left('Order NextBusinessDay', 'text')).toBe('Order NextBusinessDay');
  });

  it('is not made looser by an update', () => {
    const outcome = (id, day) => JSON.stringify({ id, day, note: `${id} `.repeat(100) });
    const now = outcome(OTHER, '2026-08-03');
    expect(updated(outcome(UUID, '2026-08-10'), now, sample)).toBe(now);
  });
});

async function compare(before, after, { ignore = [], isCutShort = false } = {}) {
  const options = {
    fresh: fresh(),
    incidental: [],
    ignore: ignore.map(parseIgnored),
    isCutShort,
    pause: async () => {},
  };
  const { changes, ...rest } = await compareResults(JSON.stringify(before), JSON.stringify(after), options);
  return { lines: changeLines(changes), ...rest };
}

const text = (value) => ({ content: [{ type: 'text', text: value }] });

it('finds the one changed value among items whose ids are all new, and counts those', async () => {
  const orders = (price) =>
    text(
      JSON.stringify(
        Array.from({ length: 300 }, (_, n) => ({ id: crypto.randomUUID(), price: n === 7 ? price : n })),
      ),
    );
  const { lines, ignoredCount, ignored } = await compare(orders(7), orders(8));
  expect(lines).toEqual(['~ content[0].text › [7].price: 7 → 8']);
  expect([ignoredCount, ignored.length, ignored[0].path]).toEqual([300, 200, 'content[0].text › [0].id']);
});

it('pairs the members that are listed under their ids', async () => {
  const notes = (id, sku, total) => text(JSON.stringify({ [id]: { total }, [sku]: 1 }));
  const { lines, ignoredCount } = await compare(notes(UUID, 'VLV-220', 1), notes(OTHER, 'VLV-221', 2));
  expect([lines.toSorted(), ignoredCount]).toEqual([
    [
      '+ content[0].text › ["VLV-221"]: 1',
      '- content[0].text › ["VLV-220"]: 1',
      `~ content[0].text › ["${OTHER}"].total: 1 → 2`,
    ],
    1,
  ]);
});

it('shows only the line that has changed', async () => {
  const { lines } = await compare(text(`Order ${UUID}\nTotal: 114`), text(`Order ${OTHER}\nTotal: 119`));
  expect(lines).toEqual(['~ content[0].text › line 2: Total: 114 → Total: 119']);
});

it.each(['eta', 'orders[*].eta', 'orders.*.eta', 'content[0].text › orders[0].eta'])(
  'ignores %s',
  async (path) => {
    const order = (eta, total) => text(JSON.stringify({ orders: [{ eta, total }] }));
    const { lines } = await compare(order('soon', 1), order('later', 2), { ignore: [path] });
    expect(lines).toEqual(['~ content[0].text › orders[0].total: 1 → 2']);
  },
);

it('compares a cancelled output as far as both runs got', async () => {
  expect((await compare(text('1 2 3'), text('1 2'), { isCutShort: true })).lines).toEqual([]);
  expect((await compare(text('1 2 3'), text('1 5'), { isCutShort: true })).lines).toHaveLength(1);
});
