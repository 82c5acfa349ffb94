/** A tap reads no more than it must, and acts as if it had read everything. */
import fc from 'fast-check';
import { expect, it, onTestFinished, vi } from 'vitest';
import { clock } from '../../browser/clock';
import { Calls } from './calls';
import { TapInterceptor } from './interceptor';

const dropping = (filter) => ({
  rules: [{ id: 'rule', filter, action: 'drop' }],
  holdsDestructiveTools: false,
});

function pipe() {
  const tap = new TapInterceptor({ tap: 't', names: [], clock });
  const request = { method: 'START', url: 'stdio:server', headers: [], channel: 'stdio' };
  const exchange = tap.open({ id: 1, request, report() {}, send() {} });
  function passes(dir, text) {
    const frame = { type: 'line', start: 0, end: text.length, text };
    return !(exchange.waits(dir) ? exchange.offer(dir, frame) : exchange.see(dir, frame));
  }
  return { tap, passes };
}

const SPELLINGS = [
  (id, rest) => JSON.stringify({ jsonrpc: '2.0', id, ...rest }),
  (id, rest) => JSON.stringify({ ...rest, jsonrpc: '2.0', id }),
  (id, rest) => JSON.stringify({ jsonrpc: '2.0', id, ...rest }).replaceAll(/[:,]/g, '$& '),
  (id, rest) => JSON.stringify({ ...rest, id, jsonrpc: '2.0' }),
  (id, rest) => JSON.stringify({ id, ...rest }).replaceAll('q', String.raw`\u0071`),
];
const call = (id, name) => ({ method: 'tools/call', params: { name, _meta: { progressToken: id }, id: 1 } });
const progress = (id) =>
  JSON.stringify({ method: 'notifications/progress', params: { progressToken: id, message: 'Reading' } });

it.each([undefined, 'tool:other', 'method:resources/read', 'other'])(
  'parses no plain call while the rule is %s',
  async (filter) => {
    const read = vi.spyOn(Calls.prototype, 'read');
    onTestFinished(() => read.mockRestore());
    const { tap, passes } = pipe();
    if (filter) await tap.configure(dropping(filter));
    for (const [id, spell] of SPELLINGS.slice(0, 3).entries()) {
      passes('out', spell(id, call(id, 'add')));
      passes('in', progress(id));
      passes('in', spell(id, { result: { id: 7 } }));
    }
    expect(read).not.toHaveBeenCalled();
  },
);

it('drops the messages of a tool’s calls and no others, however they are spelled and whenever the rule comes', async () => {
  const calls = fc.array(
    fc.tuple(fc.constantFrom('quote', 'add'), fc.constantFrom(...SPELLINGS), fc.constantFrom(...SPELLINGS)),
  );
  await fc.assert(
    fc.asyncProperty(calls, fc.nat(20), async (list, ruleAt) => {
      const { tap, passes } = pipe();
      const steps = [
        ...list.map(([name, spell], id) => [name, 'out', spell(id, call(id, name))]),
        ...list.flatMap(([name, , spell], id) => [
          [name, 'in', progress(id)],
          [name, 'in', spell(id, { result: { id: id + 1 } })],
        ]),
      ];
      for (const [index, [name, dir, text]] of steps.entries()) {
        if (index === ruleAt) await tap.configure(dropping('tool:quote dir:in'));
        expect(passes(dir, text)).toBe(index < ruleAt || dir === 'out' || name === 'add');
      }
    }),
    { seed: 18 },
  );
});

it('ignores an agent’s event only if no rule would have acted on it', () => {
  const FILTERS = [
    'zebra',
    'ZEBRA -lion',
    '-zebra',
    '斑马',
    'method:artifactUpdate',
    'task:t1',
    'dir:out',
    'tool:x',
  ];
  const frameOf = (type, text) => ({ type, start: 0, end: text.length, text });
  const event = (result) => JSON.stringify({ jsonrpc: '2.0', id: 1, result });
  const outcomes = new Set();
  const words = fc.constantFrom('Zebra', 'lion', '斑马', String.raw`z\u0065bra`);
  fc.assert(
    fc.property(fc.subarray(FILTERS, { maxLength: 2 }), words, (filters, word) => {
      const tap = new TapInterceptor({ tap: 't', names: [], clock });
      const request = { method: 'POST', url: 'http://agent/', headers: [] };
      const exchange = tap.open({ id: 1, request, report() {} });
      exchange.see(
        'out',
        frameOf('body', '{"jsonrpc":"2.0","id":1,"method":"SendStreamingMessage","params":{}}'),
      );
      exchange.see('in', frameOf('event', event({ task: { id: 't1' } })));
      const rules = filters.map((filter) => ({ id: filter, filter, action: 'drop' }));
      void tap.configure({ rules, holdsDestructiveTools: false });
      const text = event({ artifactUpdate: { taskId: 't1', artifact: { parts: [{ text: '?' }] } } }).replace(
        '?',
        word,
      );
      const [isIgnored, isDropped] = [exchange.ignores(text), !!exchange.offer('in', frameOf('event', text))];
      outcomes.add(`${filters[0]} ${word}: ${isIgnored ? 'ignored' : 'read'}`);
      expect(isIgnored && isDropped).toBe(false);
    }),
    { seed: 18, numRuns: 300 },
  );
  expect([...outcomes]).toContain('zebra lion: ignored');
});

it('lets a call pass the gate unread only if it is listed as harmless, and can still cancel it', async () => {
  const tools = [{ name: 'add', annotations: { readOnlyHint: true } }, { name: 'quote' }];
  const calls = fc.array(
    fc.tuple(fc.constantFrom('quote', 'add', 'unlisted'), fc.constantFrom(...SPELLINGS)),
  );
  await fc.assert(
    fc.asyncProperty(calls, async (list) => {
      const { tap, passes } = pipe();
      await tap.configure({ rules: [], holdsDestructiveTools: true });
      passes('out', '{"jsonrpc":"2.0","id":"list","method":"tools/list"}');
      passes('in', JSON.stringify({ jsonrpc: '2.0', id: 'list', result: { tools } }));
      for (const [id, [name, spell]] of list.entries())
        expect(passes('out', spell(id, call(id, name)))).toBe(name === 'add');
      const passed = list.findIndex(([name]) => name === 'add');
      if (passed !== -1) await expect(tap.cancel('1', String(passed))).resolves.toBeUndefined();
    }),
    { seed: 18, numRuns: 50 },
  );
});

it('finds a rule’s method however its member is spelled', async () => {
  const gap = fc.string({ unit: fc.constantFrom(' ', '\t', '\r', '\n'), maxLength: 2 });
  const start = fc.constantFrom('', 'a"b', 'a\\', 'x'.repeat(199), 'x'.repeat(300));
  await fc.assert(
    fc.asyncProperty(gap, gap, start, async (before, after, prefix) => {
      const { tap, passes } = pipe();
      await tap.configure(dropping('method:*read'));
      expect(passes('out', `{"id":1,"method"${before}:${after}${JSON.stringify(`${prefix}/Read`)}}`)).toBe(
        false,
      );
    }),
    { seed: 18 },
  );
});
