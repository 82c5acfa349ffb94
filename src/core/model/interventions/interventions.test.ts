/** What a tap did is kept and shown, and is held against neither side. The traffic is written out by hand. */
import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { opened } from '../../../../e2e/fixtures/files';
import { startEngine } from '../../../../e2e/support/in-process/engine';
import { sightingsIn } from '../../../../e2e/support/tap/http-tap';
import { scratch, textOf } from '../../../../e2e/support/tap/saving';
import {
  call,
  failure,
  notice,
  progress,
  request,
  result,
} from '../../../../e2e/support/transcripts/mcp-conversations';
import { keepSaving } from '../../../cli/save/keep-saving';
import { saveRun } from '../../../cli/save/saver/save-run';
import { TapLog } from '../../../cli/tap/log';
import { A2A_RULES } from '../../a2a/checks';
import { A2A_GROUNDS } from '../../a2a/checks/grounds';
import { MCP_RULES } from '../../mcp/checks';
import { MCP_GROUNDS } from '../../mcp/checks/grounds';
import { REVIEW_RULES } from '../review/rules';

const bytesOf = (message) => Buffer.from(typeof message === 'string' ? message : JSON.stringify(message));
const lineOf = (message) => Buffer.from(`${bytesOf(message).toString()}\n`);
const INFO = { name: 'shop', version: '1' };
const INITIALIZED = notice('initialized');
const MINUTE = 'a minute passes';

/** A stdio tap's log, after the handshake. */
function pipe() {
  const log = new TapLog('stdio:shop');
  const channel = log.begin({ method: 'START', url: log.address, headers: [], channel: 'stdio' });
  channel.respond({ status: 200, statusText: '', headers: [] });
  const wire = {
    log,
    client: (message) => (channel.record('client', lineOf(message)), wire),
    server: (message) => (channel.deliver(lineOf(message)), wire),
    /** `sent` has what the tap delivers, by direction. */
    tap(id, action, dir, original, sent = {}) {
      const delivered = Object.entries(sent).map(([way, each]) => ({ dir: way, bytes: bytesOf(each) }));
      channel.intervene({ id, action, dir, reason: 'a rule', original: bytesOf(original), delivered });
      if (sent.in) channel.deliver(lineOf(sent.in), action === 'forward' ? undefined : id);
      return wire;
    },
    waitMinute: () => (log.note(MINUTE, ''), wire),
    async read() {
      async function* feed() {
        let skipped = 0;
        for await (const seen of sightingsIn(log)) {
          if (seen.observation.title === MINUTE) skipped += 60_000;
          yield { ...seen, time: seen.time + skipped };
        }
      }
      const app = startEngine();
      log.end();
      await app.engine.observe(log.info, feed());
      return app;
    },
  };
  const [protocolVersion, capabilities] = ['2025-11-25', { tools: {} }];
  return wire
    .client(request(0, 'initialize', { protocolVersion, capabilities: {}, clientInfo: INFO }))
    .server(result(0, { protocolVersion, capabilities, serverInfo: INFO }))
    .client(INITIALIZED);
}

const rulesIn = ({ engine }) => engine.findings().map(({ rule, count }) => `${rule} ×${count}`);
const malformed = (id) => result(id, { content: 5 });

it.each([
  ['MCP', MCP_GROUNDS, MCP_RULES],
  ['A2A', A2A_GROUNDS, A2A_RULES],
])('lists only rules that exist as %s’s grounds, each once', (_, { message, call: inOrder }, rules) => {
  const listed = `${message} ${inOrder}`.trim().split(/\s+/);
  expect(listed.filter((id) => ![...rules, ...REVIEW_RULES].some((rule) => rule.id === id))).toEqual([]);
  expect(new Set(listed).size).toBe(listed.length);
});

it('finds the server’s faults in a held call and beside an edited one, but none in the tap’s own bytes', async () => {
  const wire = pipe()
    .client(call(1))
    .tap('a', 'edit', 'in', result(1), { in: malformed(1) });
  wire.client(call(2)).tap('b', 'edit', 'in', result(2), { in: '{"id":2,"result":{' });
  wire.client(call(3, 'p')).server(progress('p', 2)).tap('c', 'hold', 'in', progress('p', 1));
  wire.tap('c', 'forward', 'in', progress('p', 1), { in: progress('p', 1) }).server(malformed(3));
  wire
    .client(call(4, 'q'))
    .server(progress('q'))
    .tap('d', 'duplicate', 'in', progress('q'), { in: progress('q') });
  wire.server(malformed(4)).client(call(5)).server(result(99));
  expect(rulesIn(await wire.read())).toEqual([
    'mcp-progress-not-rising ×1',
    'mcp-result-shape ×2',
    'mcp-response-id ×1',
  ]);
});

it('holds the consequences of a changed request against nobody', async () => {
  const wire = pipe()
    .client(call(1))
    .tap('a', 'duplicate', 'out', call(1), { out: call(1) });
  wire.server(result(1)).client(call(2)).server(result(1));
  wire
    .client(call(3))
    .tap('b', 'edit', 'out', call(3), { out: request(3, 'ping') })
    .server(result(3, {}));
  wire.client(call(4)).tap('c', 'edit', 'out', call(4), { out: call(4, undefined, { arguments: 1 }) });
  wire.server(failure(4, -32602));
  wire
    .client(call(5))
    .tap('d', 'edit', 'out', call(5), { out: call(50) })
    .server(result(50));
  const app = await wire.read();
  expect([rulesIn(app), await app.rows('is:error')]).toEqual([[], []]);
  expect(app.engine.unobserved()).toContainEqual(
    expect.objectContaining({ rule: 'mcp-result-shape', reason: expect.stringContaining('Wirelens') }),
  );
  // The answers that fit no call are not taken for a garbled one to the second.
  expect(app.engine.operations()[1].output).not.toMatch(/id/);
});

it('excuses a server that never got initialized, and still checks the form of what it sends', async () => {
  const wire = pipe().tap('a', 'drop', 'out', INITIALIZED);
  wire.client(request(1, 'ping')).server(failure(1, -32600, 'Not initialized'));
  wire.client(call(2)).waitMinute().server(malformed(2));
  const app = await wire.read();
  expect([rulesIn(app), await app.rows('is:error')]).toEqual([['mcp-result-shape ×1'], []]);
});

it('counts neither the time of a hold nor an injected error, but the server’s own', async () => {
  const wire = pipe().client(call(1)).tap('a', 'hold', 'out', call(1)).waitMinute();
  wire.tap('a', 'forward', 'out', call(1), { out: call(1) }).server(result(1));
  wire.client(call(2)).tap('b', 'drop', 'in', result(2)).waitMinute();
  wire.client(call(3)).tap('c', 'error -32603', 'out', call(3), { in: failure(3, -32603) });
  wire.client(call(4)).server(failure(4, -32603));
  wire.client(call(5)).tap('d', 'hold', 'out', call(5)).waitMinute();
  wire
    .tap('d', 'forward', 'out', call(5), { out: call(5) })
    .waitMinute()
    .server(result(5));
  const { engine, shown } = await wire.read();
  expect(engine.findings()).toMatchObject([
    { rule: 'call-stalled', count: 1, message: expect.stringMatching(/for 1 min/) },
  ]);
  for (const grouping of ['tool', 'method']) {
    const { lines } = await engine.statistics({ by: grouping, offset: 0, limit: 9 });
    const line = lines.find(({ name }) => name === 'work' || name === 'tools/call');
    expect(line).toMatchObject({ count: 5, errors: 1 });
    expect(line.duration.p95).toBeLessThan(1000);
  }
  expect((await shown('kind:intervention')).map(({ label }) => label.replace(/ min.*/, ''))).toEqual([
    'held',
    'forwarded after 1',
    'dropped',
    'failed with error -32603',
    'held',
    'forwarded after 1',
  ]);
});

it('lists what is held until it is released, and shows an edit as a difference', async () => {
  const wire = pipe().client(call(1)).tap('a', 'hold', 'out', call(1));
  const { engine, rows, shown } = startEngine();
  void engine.observe(wire.log.info, sightingsIn(wire.log));
  await expect.poll(() => rows('is:held tool:work dir:out')).toMatchObject([{ method: 'tools/call' }]);
  const card = () => engine.cards(0, 1).cards[0];
  expect(card().steppedIn.text).toBe('Wirelens is holding the work request.');

  wire
    .tap('a', 'edit', 'out', call(1), { out: call(1, undefined, { arguments: { sku: 'VLV-9' } }) })
    .log.end();
  await expect.poll(() => rows('is:held')).toEqual([]);
  const [{ row, label }] = await shown('VLV-9');
  expect([label, card().steppedIn]).toMatchObject(['edited', { row, isAltered: true }]);
  expect((await engine.intervention(row)).changes).toMatchObject({
    count: 1,
    groups: [{ changes: [{ kind: 'added' }] }],
  });
});

const SECRETS = ['plum4tree9pie7cake', 'fig5nut8jam2tart', 'pear6oak3bun1roll'];

/** Each secret is only in bytes that one side never saw. The last is named after it has passed. */
function withSecrets() {
  const given = (apiKey) => call(1, undefined, { arguments: { apiKey } });
  const wire = pipe()
    .client(call(1))
    .tap('a', 'edit', 'out', call(1), { out: given(SECRETS[0]) });
  const answer = result(1, { content: [], password: SECRETS[1], said: `use ${SECRETS[2]}` });
  wire.tap('b', 'edit', 'in', answer, { in: malformed(1) });
  const post = wire.log.begin({ method: 'POST', url: 'http://127.0.0.1:1/mcp', headers: [] });
  post.record('client', bytesOf(call(2, undefined, { arguments: { token: SECRETS[2] } })));
  post.endRequest(true);
  post.respond({ status: 200, statusText: 'OK', headers: [['content-type', 'text/event-stream']] });
  post.intervene({
    id: 'c',
    action: 'edit',
    dir: 'in',
    reason: '',
    original: Buffer.of(0xff),
    delivered: [],
  });
  post.deliver(Buffer.from('data: {\n\n'), 'c');
  post.close({ by: 'network', intervention: 'c' });
  return wire;
}

async function expectKept(text) {
  expect(text).not.toMatch(new RegExp(SECRETS.join('|')));
  const app = await opened(text);
  expect(app.remarks).toEqual([]);
  expect(app.engine.findings().filter(({ side }) => side === 'server')).toEqual([]);
  expect((await app.rows('kind:intervention')).map(({ intervention }) => intervention)).toMatchObject([
    { delivered: [{ dir: 'out', text: expect.stringMatching(/"apiKey":"MASKED-\d/) }] },
    { original: expect.stringMatching(/"password":"MASKED-\d.*use MASKED-\d/), delivered: [{ dir: 'in' }] },
    { original: '\ufffd', delivered: [] },
  ]);
  const ours = (await app.shown()).filter(({ label, summary }) => /Wirelens/.test(label + summary));
  expect(ours.map(({ kind }) => kind)).toEqual(['response', 'invalid', 'close']);
}

it.each(['wirelens', 'har'])(
  'keeps and masks both sets of bytes in %s, exported or saved',
  async (format) => {
    const wire = withSecrets();
    const path = scratch(`tap.${format}`);
    const finish = await keepSaving(wire.log, path, { start: saveRun });
    const { engine } = await wire.read();
    await finish();
    await expectKept(textOf(path));
    const exported = (filter) =>
      engine.exported({ format, filter }).then((body) => new Response(body).text());
    await expectKept(await exported(''));
    // An excerpt that leaves the interventions' rows out must not pass their work off as the server's.
    await expectKept(await exported('-kind:intervention'));
    if (format === 'har')
      expect(JSON.parse(readFileSync(path, 'utf8')).log.entries[0].comment).toMatch(/edit \(to the client\)/);
  },
);

it('lets no search read an edit before its delivery has come', async () => {
  const edited = call(1, undefined, { arguments: { sku: 'VLV-9' } });
  const { log } = pipe().client(call(1)).tap('a', 'edit', 'out', call(1), { out: edited });
  log.end();
  const { engine, rows } = startEngine();
  async function* searchedAtEachStep() {
    for await (const sighting of sightingsIn(log)) {
      yield sighting;
      await rows('VLV-9');
    }
  }
  await engine.observe(log.info, searchedAtEachStep());
  expect(await rows('VLV-9')).toHaveLength(1);
});
