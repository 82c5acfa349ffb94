import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { WebSocketServer } from 'ws';
import { startSessionMcp } from '../../../e2e/servers';
import { scratchFolder, wirelens } from '../../../e2e/support/in-process/command';
import { serve, startEngine } from '../../../e2e/support/in-process/engine';
import { pairWith, tokenOf } from '../../../e2e/support/relay-client';
import { callsIn, joinTap, startCompanion } from '../../../e2e/support/tap/joined';
import { RESUME_PATH, unsealToken } from '../../core/relay/ticket';
import { bind } from '../companion/listen';
import { createHttpTap } from '../tap/http-tap';
import { interceptorFor } from '../tap/interceptor-for';
import { TapLog } from '../tap/log';
import { GateFile } from './gate-file';
import { hostFilePath, readHostFile } from './host-file';
import { JoinedTap, serveAlone } from './joined-tap';
import { openLink, reach } from './socket';

/** Has the engine follow the taps at this address, as a page does. */
async function openPage(url, engine = startEngine().engine) {
  const { socket, relay, hello } = await pairWith(url);
  onTestFinished(() => socket.terminate());
  socket.on('close', () => relay.close());
  await new Promise((onCaughtUp) => engine.followTaps(relay, { onCaughtUp }).catch(() => {}));
  return { engine, hello };
}

const phasesIn = (engine) => engine.connections().map(({ name, phase }) => `${name} ${phase}`);

it('puts taps that start at once on one page, which stays at its address when its tap ends', async () => {
  const taps = await Promise.all(['a', 'b', 'c', 'd', 'e'].map((name) => joinTap(name)));
  const [host, ...others] = taps;
  expect(new Set(taps.map(({ url }) => url)).size).toBe(1);
  const order = [3, 0, 4, 1, 3, 2];
  order.forEach((index, number) => taps[index].call(number));
  const { engine, hello } = await openPage(host.url);
  expect(hello.taps.filter(({ isHosted }) => isHosted).map(({ name }) => name)).toEqual(['a']);
  expect(await callsIn(engine)).toEqual(['d 0', 'a 1', 'e 2', 'b 3', 'd 4', 'c 5']);

  const { socket } = readHostFile(hostFilePath());
  await host.end();
  others[3].call(6);
  await expect.poll(() => readHostFile(hostFilePath()).socket).not.toBe(socket);
  await openPage(host.url, engine);
  await expect.poll(() => callsIn(engine)).toEqual(['d 0', 'a 1', 'e 2', 'b 3', 'd 4', 'c 5', 'e 6']);
  expect(phasesIn(engine)).toEqual(['a closed', 'b connected', 'c connected', 'd connected', 'e connected']);
  expect(existsSync(socket)).toBe(false);
});

it('hands its port, its taps and those that have ended to a companion that starts later', async () => {
  const [host, guest, crashed] = [await joinTap('host'), await joinTap('guest'), await joinTap('crashed')];
  [host, guest, crashed].forEach((tap, number) => tap.call(number));
  await crashed.end();
  const { url } = await startCompanion(Number(new URL(host.url).port));
  expect([new URL(url).host, tokenOf(url) === tokenOf(host.url)]).toEqual([new URL(host.url).host, false]);
  const { engine } = await openPage(url);
  expect(await callsIn(engine)).toEqual(['host 0', 'guest 1', 'crashed 2']);
  expect(phasesIn(engine)).toEqual(['host connected', 'guest connected', 'crashed closed']);
});

it('points from its own page to a companion on another port, and moves on to the next when that ends', async () => {
  const tap = await joinTap('tap');
  const [first, second] = [await startCompanion(), await startCompanion()];
  await expect.poll(async () => (await openPage(tap.url)).hello.movedTo).toBe(first.url);
  expect((await joinTap('later')).url).toBe(first.url);
  await first.stop();
  await expect.poll(() => second.companion.taps.listings).toHaveLength(2);
});

it('keeps the rows of a tap that has ended, and gives its number to its next run', async () => {
  const { url } = await startCompanion();
  const first = await joinTap('shop');
  await joinTap('other');
  first.call(1);
  await first.end();
  (await joinTap('shop')).call(2);
  const { engine } = await openPage(url);
  expect(await callsIn(engine)).toEqual(['shop 1', 'shop 2']);
  expect(engine.connections().map(({ ordinal }) => ordinal)).toEqual([0, 1, 0]);
});

it('has the rules when it has joined, and brings them to the next companion', async () => {
  const rule = { id: 'r', filter: 'tool:add', action: 'hold' };
  const first = await startCompanion();
  await first.companion.hub.addRule(rule);
  const tap = await joinTap('tap');
  expect(tap.interceptor.settings.rules).toEqual([rule]);
  await first.stop();
  const { hub } = (await startCompanion()).companion;
  await expect.poll(() => hub.state()).toMatchObject({ rules: [rule], taps: [tap.log.info.id] });
  await expect(hub.cancel(tap.log.info.id, '1', '1')).rejects.toThrow(/call/);
});

it('does not bring back a rule that was removed while a companion had its taps', async () => {
  const before = await startCompanion();
  await before.companion.hub.addRule({ id: 'r', filter: 'tool:add', action: 'hold' });
  await joinTap('tap');
  const isHostedByTap = () => readHostFile(hostFilePath()).kind === 'tap';
  await before.stop();
  await expect.poll(isHostedByTap, { interval: 5 }).toBe(true);
  const { companion, stop } = await startCompanion();
  await companion.hub.removeRule('r');
  await stop();
  await expect.poll(isHostedByTap, { interval: 5 }).toBe(true);
  expect((await joinTap('later')).interceptor.settings.rules).toEqual([]);
});

describe('the destructive gate', () => {
  const isGated = ({ interceptor }) => interceptor.settings.holdsDestructiveTools;

  function newTap() {
    const log = new TapLog('stdio:server');
    return { log, interceptor: interceptorFor(log) };
  }

  it('outlasts every process, until the user turns it off in any companion', async () => {
    const first = await startCompanion();
    await first.companion.hub.holdDestructiveTools(true);
    await first.stop();
    const tap = await joinTap('tap');
    expect(isGated(tap)).toBe(true);
    const [, waiting] = [await startCompanion(), await startCompanion()];
    await waiting.companion.hub.holdDestructiveTools(false);
    await expect.poll(() => isGated(tap), { interval: 20 }).toBe(false);
  });

  it('is on before any host has answered, but not in a tap that keeps a page to itself', async () => {
    new GateFile().set(true);
    const [joining, alone] = [newTap(), newTap()];
    const pages = [new JoinedTap(joining, { port: 0 })];
    expect(isGated(joining)).toBe(true);
    pages.push(await serveAlone(alone, { port: 0 }));
    expect(isGated(alone)).toBe(false);
    for (const { log } of [joining, alone]) log.end();
    await Promise.all(pages.map((page) => page.leave()));
  });

  it('says once what it holds, and where to answer', async () => {
    new GateFile().set(true);
    const { log, interceptor, url } = await joinTap('tap', { address: (await serve(startSessionMcp())).url });
    const write = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
    onTestFinished(() => write.mockRestore());
    const proxy = createHttpTap({
      log,
      interceptor,
      server: new URL(log.address),
      headers: [],
      access: { pageOrigins: [] },
    });
    const [origin, client] = [await bind(proxy, 0), new AbortController()];
    onTestFinished(() => (client.abort(), void proxy.close()));
    for (const id of [1, 2]) {
      const body = JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params: { name: 'erase' } });
      fetch(`${origin}/mcp`, { method: 'POST', body, signal: client.signal }).catch(() => {});
    }
    await expect.poll(() => interceptor.held, { interval: 2 }).toHaveLength(2);
    expect(write.mock.calls).toEqual([[expect.stringMatching(`Holding tools/call erase .* open ${url} or`)]]);
  });

  it.each([
    ['{"version":1,"holdsDestructiveTools":false}', false],
    ['{"version":2,"holdsDestructiveTools":false}', true],
    ['{"version":1,"holds', true],
    ['null', true],
  ])('takes a file of %s as %s', (text, isOn) => {
    const gate = new GateFile();
    gate.set(true);
    writeFileSync(gate.path, text);
    expect(gate.isOn()).toBe(isOn);
  });
});

it('sends the user’s requests for a tap with that tap’s dialer, and only to its server', async () => {
  const { url } = await startCompanion();
  const open = vi.fn(() => Promise.reject(new Error('the tap’s own dialer')));
  const dialer = { open, passageTo: () => ({}), forwarderTo() {} };
  const { log } = await joinTap('agent', { address: 'http://127.0.0.1:9/a2a', dialer });
  const { socket, send } = await pairWith(url);
  onTestFinished(() => socket.terminate());
  await expect(send('http://127.0.0.1:9/a2a', { tap: log.info.id })).rejects.toThrow('the tap’s own dialer');
  await expect(send('http://127.0.0.1:8/', { tap: log.info.id })).rejects.toThrow('not named');
  await expect(send('http://127.0.0.1:9/a2a')).rejects.toThrow('not named');
});

it('gives a page the next token only for its ticket, its nonce and its port', async () => {
  const first = await startCompanion();
  const tap = await joinTap('tap');
  const { ticket } = (await openPage(first.url)).hello;
  await tap.end();
  await first.stop();
  async function redeem({ url }, issued = ticket.issued, nonce = 'n') {
    const response = await fetch(new URL(`${RESUME_PATH}?issued=${issued}&nonce=n`, url));
    return unsealToken(new Uint8Array(await response.arrayBuffer()), ticket, nonce).catch(() => 'refused');
  }
  const next = await startCompanion(Number(new URL(first.url).port));
  expect(await redeem(next)).toBe(tokenOf(next.url));
  expect([await redeem(next, ticket.issued + 1), await redeem(next, undefined, 'm')]).toEqual([
    'refused',
    'refused',
  ]);
  await next.stop();
  expect(await redeem(await startCompanion())).toBe('refused');
});

describe('the home folder', () => {
  function useHome(path) {
    vi.stubEnv('WIRELENS_HOME', path);
    onTestFinished(() => void vi.unstubAllEnvs());
  }

  it('is private, and may have a path that is too long for a socket', async () => {
    useHome(scratchFolder().path('long'.repeat(40)));
    const { url, stop } = await startCompanion();
    const tap = await joinTap('tap');
    const file = readHostFile(hostFilePath());
    const modes = [hostFilePath(), dirname(hostFilePath()), dirname(file.socket)].map(
      (path) => statSync(path).mode & 0o777,
    );
    expect([tap.url, ...modes]).toEqual([url, 0o600, 0o700, 0o700]);
    await expect(openLink(await reach({ ...file, guestKey: 'guessed' }), 'reader')).rejects.toThrow('403');
    await tap.end();
    await stop();
    expect(existsSync(dirname(file.socket))).toBe(false);
  });

  it('may be damaged, or not be writable', async () => {
    mkdirSync(dirname(hostFilePath()), { recursive: true });
    writeFileSync(hostFilePath(), '{"kind":');
    expect((await joinTap('a')).url).toBe((await joinTap('b')).url);
    expect(readdirSync(dirname(hostFilePath()))).toHaveLength(2);
    useHome(join(scratchFolder().write('file', ''), 'home'));
    expect((await openPage((await joinTap('alone')).url)).hello.taps).toMatchObject([{ name: 'alone' }]);
  });

  it('may name a socket that something else has taken, which gets no traffic', async () => {
    const { url, stop } = await startCompanion();
    const { socket } = readHostFile(hostFilePath());
    await stop();
    const [received, server] = [vi.fn(), createServer()];
    new WebSocketServer({ server }).on('connection', (guest) =>
      guest.on('message', received).on('error', () => {}),
    );
    await once(server.listen(socket), 'listening');
    onTestFinished(() => void server.close());
    expect((await joinTap('tap')).url).not.toBe(url);
    expect(received).not.toHaveBeenCalled();
  });
});

describe('wirelens rows', () => {
  it('prints what the taps have seen, with the secrets that each was given masked', async () => {
    expect(await wirelens('rows')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('No companion'),
    });
    await startCompanion();
    expect(await wirelens('rows')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('no tap has joined'),
    });
    const [one, other] = [
      await joinTap('one'),
      await joinTap('other', { headers: [['X-Key', 'plain-words-9']] }),
    ];
    one.call('first');
    other.call('plain-words-9');
    const { stdout } = await wirelens('rows', '--filter', 'kind:request', '--format', 'json');
    const rows = JSON.parse(stdout).map(({ connection, text }) => [connection, JSON.parse(text).params.name]);
    expect(rows).toEqual([
      ['one', 'first'],
      ['other', expect.stringMatching(/^MASKED/)],
    ]);
  });
});
