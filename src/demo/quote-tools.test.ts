import { beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { DemoClient, messagesOf, resultOf, type Json } from '../../e2e/support/in-process/demo';

let demo: DemoClient;
beforeEach(() => {
  demo = new DemoClient();
});

const call = (name: string, args = {}, extra = {}) =>
  resultOf(demo.mcp('tools/call', { name, arguments: args, ...extra }));
const hold = (approval: object, args = {}) => call('hold_stock', args, { inputResponses: { approval } });
const read = async (uri: string) => (await resultOf(demo.mcp('resources/read', { uri }))).contents[0].text;
const heldStock = async () => JSON.parse(await read('quote://held-stock'));
const toolError = (text: string) => ({ isError: true, content: [{ text: expect.stringContaining(text) }] });

describe('the catalog', () => {
  it('offers five tools, with defaults for an untouched form', async () => {
    const { tools } = await resultOf(demo.mcp('tools/list'));
    expect(tools.map((tool: Json) => tool.name)).toEqual([
      'price_tiers',
      'check_suppliers',
      'hold_stock',
      'release_hold',
      'estimate_freight',
    ]);
    expect(tools[0].inputSchema.properties).toMatchObject({
      sku: { default: 'VLV-220' },
      qty: { default: 480 },
    });
  });

  it('serves the price list, the terms and a prompt', async () => {
    expect(await read('quote://price-list')).toContain('VLV-220,Brass ball valve,400,11.40');
    expect(await read('quote://terms')).toContain('# Terms of sale');
    const { messages } = await resultOf(demo.mcp('prompts/get', { name: 'draft_quote' }));
    expect(messages[0].content.text).toContain('Draft a quote for 480 × VLV-220.');
  });

  it.each(['price_tiers', 'check_suppliers', 'hold_stock', 'estimate_freight'])(
    'lists the known SKUs when %s gets another',
    async (name) => {
      expect(await call(name, { sku: 'X' })).toMatchObject(
        toolError('Known SKUs: VLV-220, PMP-310, GSK-075.'),
      );
    },
  );
});

it('answers where a request has no body property, as in Firefox', async () => {
  const body = vi.spyOn(Request.prototype, 'body', 'get').mockReturnValue(undefined as never);
  onTestFinished(() => body.mockRestore());
  expect((await call('price_tiers')).structuredContent).toMatchObject({ unitPrice: 11.4 });
});

describe('price_tiers', () => {
  it('answers in text and in structure', async () => {
    expect(await call('price_tiers')).toMatchObject({
      content: [{ text: '480 × VLV-220: 11.40 a unit, 5472.00 in total.' }],
      structuredContent: { unitPrice: 11.4, total: 5472 },
    });
  });

  it.each([
    [99, 12.9],
    [100, 12.1],
    [400, 11.4],
  ])('prices %i units at %d', async (qty, unitPrice) => {
    expect((await call('price_tiers', { qty })).structuredContent).toMatchObject({ unitPrice });
  });
});

describe('check_suppliers', () => {
  const withProgress = { name: 'check_suppliers', arguments: {}, _meta: { progressToken: 'p' } };

  it('reports rising progress over nine seconds', async () => {
    const start = demo.clock.time;
    demo.clock.release();
    const messages = await messagesOf(await demo.mcp('tools/call', withProgress));
    expect(messages.pop().result.content[0].text).toContain(
      '- Supplier A: all in stock, delivered 20 February',
    );
    expect(messages.map(({ params }) => params.progress)).toEqual([0, 1, 2, 3]);
    expect(messages[0].params.message).toBe('Searching the catalog of Supplier A');
    expect(demo.clock.time - start).toBe(9000);
  });

  it('stops when its stream is cancelled', async () => {
    const response = await demo.mcp('tools/call', withProgress);
    await vi.waitUntil(() => demo.clock.waiting === 1);
    await response.body?.cancel();
    await expect.poll(() => demo.clock.waiting).toBe(0);
  });

  it('stops, and breaks its stream, when the request is aborted', async () => {
    const abort = new AbortController();
    const response = await demo.mcp('tools/call', withProgress, abort.signal);
    await vi.waitUntil(() => demo.clock.waiting === 1);
    abort.abort();
    await expect(response.text()).rejects.toMatchObject({ name: 'AbortError' });
    await expect.poll(() => demo.clock.waiting).toBe(0);
  });

  it('stops when aborted before it has answered at all', async () => {
    const abort = new AbortController();
    const response = demo.mcp('tools/call', { name: 'check_suppliers', arguments: {} }, abort.signal);
    await vi.waitUntil(() => demo.clock.waiting === 1);
    abort.abort();
    await expect(response).rejects.toMatchObject({ name: 'AbortError' });
    await expect.poll(() => demo.clock.waiting).toBe(0);
  });
});

describe('estimate_freight', () => {
  it('answers, with the bug that it owns up to: its progress starts again', async () => {
    demo.clock.release();
    const params = { name: 'estimate_freight', arguments: {}, _meta: { progressToken: 'p' } };
    const messages = await messagesOf(await demo.mcp('tools/call', params));
    expect(messages.pop().result.content[0].text).toContain('- Road: 168.00');
    expect(messages.map((message) => message.params.progress)).toEqual([0, 1, 0, 1]);
  });
});

describe('holds', () => {
  it('asks first, in a form with nothing required', async () => {
    const { resultType, inputRequests } = await call('hold_stock');
    expect(resultType).toBe('input_required');
    expect(inputRequests.approval.params.message).toBe('Hold 480 × VLV-220?');
    expect(inputRequests.approval.params.requestedSchema.required).toBeUndefined();
    expect(await heldStock()).toEqual([]);
  });

  it('holds on a bare approval, and releases once', async () => {
    const { handle } = (await hold({ action: 'accept' }, { expires: null })).structuredContent;
    expect(await heldStock()).toEqual([{ sku: 'VLV-220', qty: 480, expiresAt: '2027-01-12T09:00:00.000Z' }]);
    expect((await call('release_hold', { handle })).content[0].text).toBe('Released 480 × VLV-220.');
    expect(await call('release_hold', { handle })).toMatchObject(toolError('Unknown handle'));
  });

  it('lets the approver lower the quantity, but not raise it', async () => {
    expect(await hold({ action: 'accept', content: { units: 481 } })).toMatchObject(
      toolError('does not fit'),
    );
    await hold({ action: 'accept', content: { units: 100 } });
    expect(await heldStock()).toMatchObject([{ qty: 100 }]);
  });

  it.each(['decline', 'cancel'])('holds nothing on %s', async (action) => {
    expect((await hold({ action })).structuredContent).toEqual({ held: false });
    expect(await heldStock()).toEqual([]);
  });

  it('expires after its last day', async () => {
    const { handle } = (await hold({ action: 'accept' }, { expires: '2027-01-20' })).structuredContent;
    demo.clock.time = Date.parse('2027-01-20T23:00:00Z');
    expect(await heldStock()).toHaveLength(1);
    demo.clock.time = Date.parse('2027-01-21T00:00:00Z');
    expect(await heldStock()).toEqual([]);
    expect(await call('release_hold', { handle })).toMatchObject(toolError('This hold expired'));
  });

  it('refuses a past date without asking', async () => {
    expect(await call('hold_stock', { expires: '2027-01-09' })).toMatchObject(toolError('is in the past'));
  });
});
