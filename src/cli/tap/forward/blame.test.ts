/** Every action, each way, between SDKs that break no rule: the card ends as the client saw it, and nobody is blamed. */
import { on, once } from 'node:events';
import { describe, expect, it } from 'vitest';
import { WebSocket } from 'ws';
import { startA2aAgent } from '../../../../e2e/servers';
import { grpcClient } from '../../../../e2e/support/tap/grpc-clients';
import { tapped } from '../../../../e2e/support/tap/http-tap';
import { rulesOf } from '../../../../e2e/support/tap/rules';
import { A2A_CLIENTS, connect, TRANSPORTS } from '../../../../e2e/support/tap/sdk-clients';

const POLL = { interval: 2 };
const ERROR = { error: { code: -32004, message: 'No.' } };

/** The rule's action, how a hold is released, and whether the call then works. Without that, the client is left waiting. */
const actions = (edit, garble) => [
  ['hold', 'forward', true],
  ['hold', (text) => ({ text: edit(text) }), true],
  ['hold', (text) => ({ text: garble(text) })],
  ['hold', ERROR, false],
  ['delay 1', undefined, true],
  ['duplicate', undefined, true],
  ['error -32603', undefined, false],
  ['status 503', undefined, false],
  ['drop'],
];

/** `run(signal)` makes one call, and resolves to the text that the client got. */
async function tryActions(rules, filter, list, run) {
  const app = rules.follow();
  const { engine } = app;
  const before = engine.operations().length;
  for (const [index, [dir, action, how, works]] of list.entries()) {
    await rules.add(`${filter[dir]} dir:${dir}`, action, 1);
    const stop = new AbortController();
    const outcome = run(stop.signal).catch(() => undefined);
    if (how) await rules.release(how);
    const card = () => engine.card(engine.operations()[before + index]?.id);
    await expect.poll(() => card()?.steppedIn?.text, POLL).toMatch(/^Wirelens stepped in/);
    if (works === undefined) stop.abort();
    const got = await outcome;
    const label = `${action} ${dir}, step ${index}`;
    if (works !== undefined) expect([label, got !== undefined]).toEqual([label, works]);
    if (!works) continue;
    await expect.poll(() => [label, card().state], POLL).toEqual([label, 'completed']);
    expect(app.operation(card().id).output).toContain(got);
  }
  await app.settled();
  const states = engine.operations().map(({ state }) => state === 'completed');
  for (const [index, [, , , works]] of list.entries())
    if (works === false) expect([index, states[index]]).toEqual([index, false]);
  expect(await app.shown('is:error')).toEqual([]);
  expect(engine.operations().filter(({ output }) => /server|agent/i.test(output))).toEqual([]);
  const { lines } = await engine.statistics({ by: 'connection', offset: 0, limit: 9 });
  expect(lines.map(({ errors }) => errors)).toEqual([0]);
  return engine.findings().map(({ rule, message, side, path }) => `${rule} ${side} ${path}: ${message}`);
}

/** A cut ends a channel for good, so it comes last, and `cut` says which way. */
const eachWay = (list, cut) => [
  ...['out', 'in'].flatMap((dir) => list.map((action) => [dir, ...action])),
  [cut, 'cut'],
];

it.each(Object.keys(TRANSPORTS).map((name, index) => [name, index % 2 ? 'out' : 'in']))(
  'blames nobody for what it does to MCP over %s',
  async (name, cut) => {
    const rules = await connect(name);
    const list = actions(
      (text) => text.replace('"a":1', '"a":5').replace('"2"', '"two"'),
      (text) => text.replace('"jsonrpc":"2.0"', '"jsonrpc":"1"').replace('"id":', '"id":9'),
    );
    const filter = { out: 'tool:add kind:request', in: 'tool:add' };
    expect(await tryActions(rules, filter, eachWay(list, cut), (signal) => rules.sum(1, { signal }))).toEqual(
      [],
    );
  },
);

it('takes no 401 of its own for a sign of a sign-in', async () => {
  const { add, sum, follow } = await connect('2026-07-28');
  await add('tool:add', 'status 401', 1);
  await expect(sum(1)).rejects.toMatchObject({ status: 401 });
  expect(await sum(1)).toBe('2');
  const { engine, settled } = follow();
  await settled();
  expect(engine.findings()).toEqual([]);
  expect(JSON.stringify(await engine.report())).not.toMatch(/has a sign-in|got 401/);
});

const a2aActions = (garble = (text) => text.replace(/"(parts|content)"/, '"pieces"')) =>
  actions((text) => text.replace(/one"/, 'uno"'), garble);
const A2A_FILTER = { out: 'kind:request', in: '"echo: one"' };
const echoIn = (events) => /echo: \w+/.exec(JSON.stringify(events))?.[0];

// No SDK has a client for this binding.
it('blames nobody for what it does to A2A over WebSocket', async () => {
  const tap = await tapped(startA2aAgent({ bindings: ['WEBSOCKET'] }));
  const rules = rulesOf(tap);
  const card = await (await fetch(new URL('/.well-known/agent-card.json', tap.url))).json();
  const socket = new WebSocket(card.supportedInterfaces[0].url, 'a2a.v1', {
    headers: { 'a2a-version': '1.0' },
  });
  await once(socket, 'open');
  let lastId = 0;
  async function stream(signal) {
    const [id, events] = [++lastId, []];
    const message = { messageId: `m${id}`, role: 'ROLE_USER', parts: [{ text: 'one' }] };
    socket.send(JSON.stringify({ jsonrpc: '2.0', id, method: 'SendStreamingMessage', params: { message } }));
    for await (const [bytes] of on(socket, 'message', { signal })) {
      const event = JSON.parse(bytes);
      if (event.id === id && event.error) return undefined;
      if (event.id === id) events.push(event);
      if (event.params?.id === id) break;
    }
    return echoIn(events);
  }
  expect(await tryActions(rules, A2A_FILTER, eachWay(a2aActions(), 'in'), stream)).toEqual([]);
});

describe.each(A2A_CLIENTS)('A2A %s', (version, start, Factory, messageOf) => {
  it.each([
    ['JSONRPC', 'in'],
    ['HTTP+JSON', 'out'],
    ['GRPC', 'in'],
  ])('blames nobody for what it does over %s', async (binding, cut) => {
    const isGrpc = binding === 'GRPC';
    const tap = await tapped(start(isGrpc ? { bindings: [], grpc: {} } : { bindings: [binding] }));
    const rules = rulesOf(tap);
    const client = await (isGrpc ? grpcClient(version, tap.url) : new Factory().createFromUrl(tap.url.href));
    // Without one, the SDK's protobuf has the tenant “undefined”.
    const tenant = isGrpc && { tenant: '' };
    async function stream(signal) {
      const events = [];
      for await (const event of client.sendMessageStream(
        { ...tenant, message: messageOf('one') },
        { signal },
      ))
        events.push(event);
      return echoIn(events);
    }
    // Protobuf has no member of another name, so there the parts can only be left out.
    const list = a2aActions(isGrpc ? (text) => text.replace(/\[\{"text":"[^"]*"[^}]*\}\]/, '[]') : undefined);
    expect(await tryActions(rules, A2A_FILTER, eachWay(list, cut), stream)).toEqual([]);
  });
});
