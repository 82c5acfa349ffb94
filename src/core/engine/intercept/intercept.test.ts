/** What the page and its scripts ask of the engine, with a real tap between the official clients and servers. */
import { Message } from '@a2a-js/sdk';
import { ClientFactory } from '@a2a-js/sdk/client';
import { expect, onTestFinished, test } from 'vitest';
import { startA2aAgent, startSessionMcp } from '../../../../e2e/servers';
import { startEngine } from '../../../../e2e/support/in-process/engine';
import { tapped } from '../../../../e2e/support/tap/http-tap';
import { add, clientThrough } from '../../../../e2e/tap/official-client';
import { Hub } from '../../intercept/hub';
import { Hubs, NO_TAP } from '../../intercept/hubs';

async function watched(starting, faults) {
  const tap = await tapped(starting, faults);
  const hub = new Hub();
  tap.interceptor.hub = hub.join(tap.log.info.id, tap.interceptor);
  const engine = tap.watch({ hubs: new Hubs(hub, () => {}) });
  async function oneHeld() {
    await expect.poll(() => engine.held(), { interval: 2 }).toHaveLength(1);
    return (await engine.held())[0];
  }
  return { tap, engine, oneHeld };
}

async function withMcpClient(faults) {
  const app = await watched(startSessionMcp(), faults);
  const client = await clientThrough({ tapUrl: () => app.tap.url });
  onTestFinished(() => client.close());
  await client.listTools();
  await expect
    .poll(() => app.engine.rows({ filter: 'method:tools/list' }), { interval: 2 })
    .toMatchObject({ total: 2 });
  return { ...app, client };
}

test('with no tap, a rule is refused with what to do, and nothing is held', async () => {
  const { engine } = startEngine();
  await expect(engine.intercept('tool:add', 'hold')).rejects.toThrow(NO_TAP);
  expect([await engine.held(), await engine.intercepts()]).toEqual([[], null]);
});

test('bad input is refused in a sentence, and the message stays held', async () => {
  const { engine, client, oneHeld } = await withMcpClient();
  await expect(engine.intercept(undefined, 'hold')).rejects.toThrow('The filter must be text');
  await expect(engine.intercept('is:error', 'hold')).rejects.toThrow('A rule cannot use “is:error”');
  await expect(engine.intercept('', 'delay soon')).rejects.toThrow('is not an action');
  await expect(engine.intercept('', 'drop', 0)).rejects.toThrow('1 or more');
  await engine.intercept('tool:add', 'hold', 1);
  const sum = client.callTool({ name: 'add', arguments: { a: 1, b: 2, own: 'MASKED-7' } });
  const { id, text, ...where } = await oneHeld();
  expect(where).toEqual({ connection: engine.connections()[0].id, dir: 'out' });
  for (const how of [
    null,
    'reply',
    {},
    { text: 1 },
    { result: 1 },
    { error: { code: 'x' } },
    { text, result: {} },
  ])
    await expect(engine.release(id, how)).rejects.toThrow('To release a message');
  await expect(engine.release('another')).rejects.toThrow('no longer held');
  for (const how of [
    { text: text.replace('"a"', '"key":"MASKED-1***","a"') },
    { result: { key: 'MASKED-1***' } },
  ])
    await expect(engine.release(id, how)).rejects.toThrow('stands in for a value that was masked');
  // What the client wrote itself is no stand-in of ours.
  await engine.release(id, { text: text.replace('"b":2', '"b":41') });
  expect((await sum).content[0].text).toBe('42');
});

test('a result’s row makes one rule, which holds the next result, and a tap’s own faults are counted in view', async () => {
  const { engine, client, oneHeld } = await withMcpClient(['tool:add dir:out => delay 0 3 times']);
  await add(client, 1, 2);
  const filter = 'tool:add kind:response';
  await expect.poll(() => engine.rows({ filter }), { interval: 2 }).toMatchObject({ total: 1 });
  const [{ row }] = (await engine.rowWindow(filter, 0, 1)).rows;
  await engine.interceptLike(row);
  await engine.interceptLike(row);
  const sum = add(client, 3, 4);
  const { id } = await oneHeld();
  expect(await engine.intercepts()).toMatchObject({
    rules: [{ filter, action: 'hold' }],
    faults: [{ action: 'delay 0', times: 1, server: 'session-test-server' }],
    held: [{ label: 'add result', summary: '7', dir: 'in', isRequest: false }],
  });
  await engine.release(id);
  expect(await sum).toBe('7');
});

test('the gate shows long arguments whole, and a reply starts from a result that the client takes', async () => {
  const { engine, client, oneHeld } = await withMcpClient();
  await engine.holdDestructiveTools(true);
  const values = { a: 1, b: 2, path: `${'harmless/'.repeat(20)}../all` };
  const answered = client.callTool({ name: 'add', arguments: values });
  const { id } = await oneHeld();
  expect((await engine.intercepts()).held).toMatchObject([
    { label: 'tools/call add', caller: 'someone-else', whole: JSON.stringify(values) },
  ]);
  await engine.release(id, { reply: `{"result":${(await engine.heldStarts(id)).result}}` });
  expect((await answered).structuredContent).toEqual({ sum: 0 });
});

test('a held call names its server, though the open capture does not show the tap', async () => {
  const { tap, client } = await withMcpClient();
  const hub = new Hub();
  tap.interceptor.hub = hub.join(tap.log.info.id, tap.interceptor);
  const { engine } = startEngine({ hubs: new Hubs(hub, () => {}) });
  await engine.holdDestructiveTools(true);
  const sum = add(client, 1, 2);
  await expect.poll(() => engine.held(), { interval: 2 }).toHaveLength(1);
  const [{ id, server }] = (await engine.intercepts()).held;
  await engine.release(id);
  expect([server, await sum]).toEqual(['session-test-server', '3']);
});

test('a reply that is not JSON arrives as it was written', async () => {
  const { tap, engine, oneHeld } = await watched(startSessionMcp());
  await engine.intercept('method:ping', 'hold');
  const response = fetch(tap.url, { method: 'POST', body: '{"jsonrpc":"2.0","id":7,"method":"ping"}' });
  await engine.release((await oneHeld()).id, { reply: '{"result":{"n":1.50,}}' });
  expect(await (await response).text()).toBe('{"jsonrpc":"2.0","id":7,"result":{"n":1.50,}}');
});

test('a reply to an agent’s client starts from a message that it takes', async () => {
  const { tap, engine, oneHeld } = await watched(startA2aAgent());
  const client = await new ClientFactory().createFromUrl(tap.url.origin);
  await engine.intercept('method:SendMessage kind:request', 'hold');
  const message = Message.fromJSON({ messageId: 'm1', role: 'ROLE_USER', parts: [{ text: 'hello' }] });
  const answered = client.sendMessage({ message });
  const { id } = await oneHeld();
  expect(await engine.intercepts()).toMatchObject({ held: [{ summary: '“hello”' }] });
  const { result } = await engine.heldStarts(id);
  await engine.release(id, { reply: `{"result":${result.replace('""', '"no"')}}` });
  expect(Message.toJSON(await answered).parts).toEqual([{ text: 'no' }]);
});
