/** The official SDKs' clients see exactly the edit or the fault that was asked for, on every transport. */
import { once } from 'node:events';
import { describe, expect, it, vi } from 'vitest';
import { WebSocket } from 'ws';
import { startA2aAgent } from '../../../../e2e/servers';
import { tapped } from '../../../../e2e/support/tap/http-tap';
import { rulesOf } from '../../../../e2e/support/tap/rules';
import { A2A_CLIENTS, connect, older, TRANSPORTS } from '../../../../e2e/support/tap/sdk-clients';

const said = (text) => ({ result: { content: [{ type: 'text', text }], structuredContent: { sum: 0 } } });

it.each(Object.keys(TRANSPORTS))(
  'holds, edits, answers and fails an MCP client’s calls over %s',
  async (name) => {
    const { tap, server, errors, call, sum, hub, held, release, add: addRule } = await connect(name);
    const callsOf = (a) => server?.received.filter(({ body }) => body?.params?.arguments?.a === a).length;
    const add = (filter, action) => addRule(filter, action, 1);

    await add('tool:add', 'hold');
    let pending = sum(1);
    expect(await held()).toMatchObject([{ dir: 'out', tool: 'add', isRequest: true }]);
    expect(await sum(2)).toBe('3');
    await release((text) => ({ text: JSON.stringify(JSON.parse(text.replace('"a":1', '"a":40')), null, 2) }));
    expect(await pending).toBe('41');

    await add('tool:add dir:in', 'hold');
    pending = sum(3);
    await release((text) => ({ text: text.replace('"4"', '"vier é"') }));
    expect(await pending).toBe('vier é');

    await add('tool:add', 'hold');
    pending = sum(5);
    await release(said('from the tap'));
    expect(await pending).toBe('from the tap');

    for (const [filter, code] of [
      ['tool:add', -32603],
      ['tool:add dir:in', -32050],
    ]) {
      await add(filter, `error ${code}`);
      await expect(sum(6)).rejects.toMatchObject({ code });
    }

    // The result waits behind its progress, and both behind nothing else.
    await add('tool:slow kind:notification', 'hold');
    const steps = [];
    pending = call('slow', { steps: 3, stepMs: 1 }, { onprogress: ({ progress }) => steps.push(progress) });
    await held();
    await expect.poll(() => tap.interceptor.held[0].text).toContain('"progress":1');
    expect([await sum(7), steps]).toEqual(['8', []]);
    await add('tool:slow kind:response', 'hold');
    await release('forward');
    await expect.poll(() => steps).toEqual([1, 2, 3]);
    await release('forward');
    expect(await pending).toBe('slow done');

    if (name === 'Streamable HTTP' || name === 'stdio') {
      await add('tool:confirm method:elicitation/create', 'hold');
      pending = call('confirm', {});
      await release({ result: { action: 'accept', content: { value: 'by the tap' } } });
      expect(await pending).toBe('approved: by the tap');
    }

    await hub.holdDestructiveTools(true);
    const stop = new AbortController();
    pending = sum(9, { signal: stop.signal });
    expect((await held())[0].reason).toMatch(/^add is not marked/);
    stop.abort();
    await expect(pending).rejects.toThrow(/abort/i);
    await held(0);
    await hub.holdDestructiveTools(false);

    await add('tool:add kind:request', 'drop');
    const lost = vi.fn();
    sum(10).then(lost, () => {});
    await expect.poll(() => hub.settings.rules).toEqual([]);
    await add('tool:add dir:in', 'delay 20');
    const before = performance.now();
    expect(await sum(11)).toBe('12');
    expect(performance.now() - before).toBeGreaterThan(19);
    expect(errors).toEqual([]);

    await add('tool:add kind:request', 'duplicate');
    expect(await sum(12)).toBe('13');
    if (server) await expect.poll(() => [1, 5, 9, 10, 12].map(callsOf)).toEqual([0, 0, 0, 0, 2]);
    await add('tool:add kind:request', 'status 503');
    await expect(sum(13)).rejects.toSatisfy((error) => error.status === 503 || error.message.includes('503'));
    expect(await sum(14)).toBe('15');
    expect(lost).not.toHaveBeenCalled();
    await add('tool:add kind:request', 'cut');
    await expect(sum(15)).rejects.toThrow(/closed|fetch failed/i);
  },
);

it('keeps the headers that mirror a request in step with its edit', async () => {
  const { call, hub, release } = await connect('2026-07-28');
  await hub.addRule({ id: 'all', filter: 'method:tools/call dir:out', action: 'hold' });
  let pending = call('regional', { region: 'Bern' });
  await release((text) => ({ text: text.replace('Bern', 'Zürich') }));
  expect(await pending).toBe('region: Zürich');
  pending = call('slow', {});
  await release((text) => ({
    text: text.replace('"slow"', '"regional"').replace('"arguments":{}', '"arguments":{"region":"Chur"}'),
  }));
  expect(await pending).toBe('region: Chur');
  pending = call('slow', {});
  await release({ error: { code: -32601, message: 'Gone' } });
  await expect(pending).rejects.toMatchObject({ status: 404, message: expect.stringContaining('-32601') });
});

describe.each(A2A_CLIENTS)('an A2A %s client', (version, start, Factory, messageOf) => {
  it.each(['JSONRPC', 'HTTP+JSON'])('sees the edits and faults over %s', async (binding) => {
    const tap = await tapped(start({ bindings: [binding] }));
    const { add, release } = rulesOf(tap);
    // A broad rule leaves the card alone, and its address is rewritten all the same.
    const remove = await add('', 'drop');
    const client = await new Factory().createFromUrl(tap.url.href);
    await remove();
    const send = async (text) => JSON.stringify(await client.sendMessage({ message: messageOf(text) }));
    async function stream(text) {
      const events = [];
      for await (const event of client.sendMessageStream({ message: messageOf(text) }))
        events.push(JSON.stringify(event));
      return events;
    }

    await add('kind:request', 'hold', 1);
    let pending = send('one');
    await release((text) => ({ text: text.replace('"one"', '"uno"') }));
    expect(await pending).toContain('echo: uno');

    const plain = await stream('slow 2 1');
    await add('method:artifact-update', 'duplicate', 1);
    expect(await stream('slow 2 1')).toHaveLength(plain.length + 1);
    await add('method:artifactUpdate', 'drop', 2);
    expect(await stream('slow 2 1')).toHaveLength(plain.length - 2);

    const isProto = version === '1.0' || binding !== 'JSONRPC';
    const parts = { [version === '1.0' ? 'parts' : 'content']: [{ text: 'from the tap' }] };
    const result = isProto
      ? { message: { messageId: 'm', role: 'ROLE_AGENT', ...parts } }
      : { ...older('from the tap'), role: 'agent' };
    for (const ask of [send, stream]) {
      await add('kind:request', 'hold', 1);
      pending = ask('two');
      await release({ result });
      expect(String(await pending)).toContain('from the tap');
      for (const dir of ['out', 'in']) {
        await add(`dir:${dir}`, 'error -32004', 1);
        await expect(ask('three')).rejects.toThrow(/injected by Wirelens|not supported/);
      }
    }

    await add('kind:request', 'error -32001', 1);
    await expect(client.getTask({ id: 'x' })).rejects.toSatisfy((error) =>
      /TaskNotFound/.test(error.name + error.constructor.name),
    );
    await add('method:artifactUpdate', 'cut', 1);
    await expect(stream('slow 2 1')).rejects.toThrow(/terminated/);
    expect(await send('four')).toContain('echo: four');
  });
});

it('answers an A2A client on a WebSocket, and ends its stream', async () => {
  const tap = await tapped(startA2aAgent({ bindings: ['WEBSOCKET'] }));
  const { add, release } = rulesOf(tap);
  // No SDK has a client for this binding.
  const socket = new WebSocket(`ws://${tap.url.host}/ws?A2A-Version=1.0`, 'a2a.v1').on('error', () => {});
  const received = [];
  socket.on('message', (bytes: Buffer) => received.push(JSON.parse(String(bytes))));
  await once(socket, 'open');
  function ask(id, method, text) {
    received.length = 0;
    const message = { messageId: `m${id}`, role: 'ROLE_USER', parts: [{ text }] };
    socket.send(JSON.stringify({ jsonrpc: '2.0', id, method, params: { message } }));
  }
  const gets = (...expected) => expect.poll(() => received, { interval: 2 }).toMatchObject(expected);
  const result = { message: { messageId: 'm', role: 'ROLE_AGENT', parts: [{ text: 'from the tap' }] } };
  const end = (id) => ({ method: 'ws/StreamEnd', params: { id } });

  await add('kind:request', 'hold', 3);
  ask(1, 'SendMessage', 'echo');
  await release({ result });
  await gets({ id: 1, result });
  ask(2, 'SendStreamingMessage', 'echo');
  await release({ result });
  await gets({ id: 2, result }, end(2));
  ask(3, 'SendStreamingMessage', 'echo');
  await release({ error: { code: -32004, message: 'No' } });
  await gets({ id: 3, error: { code: -32004 } });

  // The rest of the stream, and its end, wait behind the event that is held.
  await add('kind:event', 'hold', 1);
  ask(4, 'SendStreamingMessage', 'slow 1 1');
  await release({ result });
  await expect.poll(() => received.at(-1), { interval: 2 }).toMatchObject(end(4));
  expect(received[0]).toMatchObject({ id: 4, result });
  expect(received.filter(({ method }) => method)).toHaveLength(1);
});
