import { describe, expect, it } from 'vitest';
import { startA2aAgent, startModernMcp, startSessionMcp } from '../../../../../e2e/servers';
import { connected, connectedToMock, serve, startEngine } from '../../../../../e2e/support/in-process/engine';
import { modernRequest, tool } from '../../../../../e2e/support/transcripts/mcp-conversations';
import { event, json, mcpMock, openStream, textResult } from '../../../../../e2e/support/wire';
import { encodeUtf8 } from '../../../framing/bytes';
import { STALL_MS } from '../../../model/checks/timing/stalls';

const notesOf = ({ engine }, id) => engine.findings().filter(({ rule }) => rule === id);
const stallsOf = (app) => notesOf(app, 'call-stalled');

async function silentCall() {
  const held = [];
  const app = await connectedToMock(
    mcpMock({ 'tools/call': ({ body }, res) => held.push({ requestId: body.id, stream: openStream(res) }) }),
  );
  const id = await app.run();
  await expect.poll(() => held).toHaveLength(1);
  return { ...app, id, ...held[0] };
}

async function reopened({ capture }) {
  const copy = startEngine();
  await copy.engine.load({
    type: 'capture',
    startedAt: copy.clock.now(),
    remarks: [],
    entries: capture.replay(),
  });
  return copy;
}

describe('call-stalled', () => {
  it('shows while it lasts, closes nothing, and is in a replay', async () => {
    const app = await silentCall();
    app.clock.skip(STALL_MS - 5000);
    expect(stallsOf(app)).toEqual([]);
    app.clock.skip(5000);
    expect(stallsOf(app)).toMatchObject([{ level: 'note', side: 'server', count: 1 }]);
    expect(stallsOf(await reopened(app))).toEqual(stallsOf(app));

    app.clock.skip(STALL_MS);
    app.stream.end(event({ id: app.requestId, result: textResult('at last') }));
    await app.until(app.id, { state: 'completed' });
    expect(stallsOf(app)).toMatchObject([{ count: 1 }]);
    expect((await app.shown('kind:log')).filter(({ label }) => label === 'still waiting')).toHaveLength(1);
  });

  it('does not count the time that the page was closed', async () => {
    const app = await silentCall();
    const later = await reopened(app);
    later.clock.skip(10 * STALL_MS);
    await later.connect(app.server.url + '/mcp');
    await later.engine.resume(app.connection, {});
    await later.until(app.id, { state: 'unknown' });
    later.clock.skip(STALL_MS);
    expect(stallsOf(later)).toEqual([]);
  });

  it('spares a question, and a subscription', async () => {
    const app = await connected(startModernMcp());
    const params = JSON.stringify({ notifications: { toolsListChanged: true } });
    const listening = await app.engine.request(app.connection, 'subscriptions/listen', params);
    await app.until(await app.run('confirm'), { state: 'input-required' });
    app.clock.skip(2 * STALL_MS);
    expect(app.operation(listening).state).toBe('working');
    expect(stallsOf(app)).toEqual([]);
  });

  it('shows on a tap, without getting ahead of a feed that is behind', async () => {
    const app = startEngine();
    const since = app.clock.now() - 100 * STALL_MS;
    const url = 'http://127.0.0.1:1/mcp';
    async function* feed() {
      const observation = { type: 'request', exchange: 1, method: 'POST', url, headers: [] };
      yield {
        observation,
        bytes: encodeUtf8(JSON.stringify(modernRequest(1, 'tools/call', tool()))),
        time: since,
      };
      await new Promise(() => {});
    }
    void app.engine.observe({ address: url, since }, feed());
    await expect.poll(() => app.engine.operations()).toHaveLength(1);
    app.clock.skip(STALL_MS);
    expect(stallsOf(app)).toMatchObject([{ message: expect.stringMatching(/ for 3\d\.\d s\.$/) }]);
  });

  it('leaves no timer behind a connection', async () => {
    const app = startEngine();
    const running = new Set();
    const { after } = app.clock;
    app.clock.after = (milliseconds, callback) => {
      const stop = after(milliseconds, callback);
      if (Math.round(milliseconds) === STALL_MS) running.add(stop);
      return () => (running.delete(stop), stop());
    };
    const connection = await app.connect((await serve(startSessionMcp())).url);
    expect(running.size).toBe(1);
    await app.engine.disconnect(connection);
    expect(running.size).toBe(0);
  });
});

describe('frames-after-cancel', () => {
  const lateOf = (app) => notesOf(app, 'frames-after-cancel');

  it('notes a server without sessions, which the SDK lets work on', async () => {
    const app = await connected(startModernMcp(), { pins: { version: '2025-11-25' } });
    const id = await app.run('slow', { steps: 600, stepMs: 20 });
    await expect.poll(() => app.card(id).progress).toBeDefined();
    app.engine.cancel(id);
    await expect.poll(() => lateOf(app)).toHaveLength(1);
    expect(app.engine.findings().filter(({ rule }) => /^mcp-(progress|cancel)/.test(rule))).toEqual([]);
  });

  it('notes an agent that is deaf to a cancel', async () => {
    const app = await connected(startA2aAgent());
    const id = await app.message(app.connection, 'deaf 200 20');
    await app.until(id, { state: 'working' });
    app.engine.cancel(id);
    await expect
      .poll(() => lateOf(app))
      .toMatchObject([{ count: 1, spec: expect.stringContaining('#315-cancel-task') }]);
  });

  it('does not take a restart for the call that it cancelled', async () => {
    const app = await connected(startSessionMcp());
    const id = await app.run('slow', { steps: 600, stepMs: 20 });
    await expect.poll(() => app.card(id).progress).toBeDefined();
    app.engine.steer(id, json({ steps: 40, stepMs: 20 }));
    await app.until(id, { state: 'completed' });
    expect(lateOf(app)).toEqual([]);
  });
});
