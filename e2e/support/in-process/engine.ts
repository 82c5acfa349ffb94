import { expect, onTestFinished } from 'vitest';
import { clock as realClock } from '../../../src/browser/clock';
import { stopChildren } from '../../../src/cli/network/child';
import { nodeNetwork } from '../../../src/cli/network/node-network';
import { Capture } from '../../../src/core/capture/capture';
import { createEngine } from '../../../src/core/engine/engine';
import { FAILED_CHECK } from '../../../src/core/model/checks/check';
import { textDraft } from '../../../src/core/net/client/message-draft';
import { startMock } from '../../servers/http/mock';

/** Real time, which a test can also skip through instead of waiting. */
function skippableClock() {
  const timers = new Set();
  const hurried = new Set();
  let skipped = 0;
  const now = () => realClock.now() + skipped;
  function after(milliseconds, callback) {
    const timer = { milliseconds, due: now() + milliseconds, fire: () => timer.cancel() && callback() };
    const stop = realClock.after(hurried.has(milliseconds) ? 1 : milliseconds, timer.fire);
    timer.cancel = () => (stop(), timers.delete(timer));
    timers.add(timer);
    return timer.cancel;
  }
  function skip(milliseconds) {
    skipped += milliseconds;
    for (const timer of Array.from(timers)) if (timer.due <= now()) timer.fire();
  }
  /** Pauses of these lengths end at once from now on. Unlike a skip, that brings no time limit nearer. */
  function hurry(...lengths) {
    for (const length of lengths) hurried.add(length);
    for (const timer of Array.from(timers)) if (hurried.has(timer.milliseconds)) timer.fire();
  }
  onTestFinished(() => timers.forEach(({ cancel }) => cancel()));
  return { ...realClock, now, after, skip, hurry };
}

/** The engine carries on past a check that throws, which a test must not. */
export const expectNoFailedCheck = (engine) =>
  expect(engine.unobserved().filter(({ rule }) => rule === FAILED_CHECK.id)).toEqual([]);

export async function serve(starting) {
  const server = await starting;
  onTestFinished(() => server.close());
  return server;
}

/** The engine in the test's own process, on real sockets unless `send` or `network` takes their place. */
export function startEngine({ slots = Infinity, commands = {}, send, relay, network, hubs } = {}) {
  const capture = new Capture();
  const clock = skippableClock();
  const direct = network ?? {
    ...nodeNetwork({ commands: new Map(Object.entries(commands)) }),
    slots: () => slots,
  };
  const networks = {
    direct: send ? { ...direct, send } : direct,
    relay: typeof relay === 'function' ? relay : () => relay,
  };
  const engine = createEngine({ networks, clock, hubs: () => hubs }, capture);
  onTestFinished(stopChildren);
  // Left connected, it would try its closed server again during later tests, whose servers may have got that port.
  onTestFinished(() => engine.hangUp());
  onTestFinished(() => expectNoFailedCheck(engine));
  const operation = (id) => engine.operations().find((candidate) => candidate.id === id);
  return {
    engine,
    capture,
    clock,
    operation,
    card: (id) => engine.cards(0, Infinity).cards.find((card) => card.id === id),
    rows: async (filter = '') => (await engine.rows({ filter })).rows,
    /** Rows as the timeline words them. */
    shown: async (filter = '') => {
      // A window does not wait for a search to end.
      await engine.rows({ filter, limit: 0 });
      return (await engine.rowWindow(filter, 0, 10_000)).rows;
    },
    notes: async () => (await engine.rows({ filter: 'kind:log' })).rows.map(({ text }) => text),
    view: () => engine.connections().at(-1),
    until: (id, expected) => expect.poll(() => operation(id)).toMatchObject(expected),
    connect: async (address, headers = [], pins = {}) => {
      const result = await engine.connect(address, headers, pins);
      expect(result.diagnosis).toBeUndefined();
      await engine.wholeCatalog(result.connection.id);
      return result.connection.id;
    },
    message: (connection, text) => engine.message(connection, textDraft(text)),
    call: (connection, name, values = {}) =>
      engine.request(connection, 'tools/call', JSON.stringify({ name, arguments: values })),
  };
}

/** An engine that is connected to a server, with its catalog in. `run` calls a tool. */
export async function connected(starting, { headers = [], pins = {}, path = '', ...options } = {}) {
  const server = await serve(starting);
  const app = startEngine(options);
  const connection = await app.connect(server.url + path, headers, pins);
  return {
    ...app,
    server,
    connection,
    run: (name = 'probe', values = {}) => app.call(connection, name, values),
  };
}

export const connectedToMock = (handler, options = {}) =>
  connected(startMock(handler), { path: '/mcp', ...options });

/** The same for a process. */
export async function connectedToProcess(command, pins = {}) {
  const app = startEngine({ commands: { server: command } });
  const connection = await app.connect('stdio:server', [], pins);
  return { ...app, connection, run: (name, values = {}) => app.call(connection, name, values) };
}

/** What comes of connecting to a mock, whether or not that works. */
export async function tryMock(handler, { headers = [], pins = {}, path = '/mcp', ...options } = {}) {
  const server = await serve(startMock(handler));
  const app = startEngine(options);
  return { ...app, server, ...(await app.engine.connect(server.url + path, headers, pins)) };
}
