import { expect, onTestFinished } from 'vitest';
import { clock as realClock } from '../../src/browser/clock';
import { stopChildren } from '../../src/cli/network/child';
import { nodeNetwork } from '../../src/cli/network/node-network';
import { Capture } from '../../src/core/capture/capture';
import { createEngine } from '../../src/core/engine/engine';
import { textDraft } from '../../src/core/net/message-draft';

/** Real time, which a test can also skip through instead of waiting. */
function skippableClock() {
  const timers = new Set();
  let skipped = 0;
  const now = () => realClock.now() + skipped;
  function after(milliseconds, callback) {
    const timer = { due: now() + milliseconds, fire: () => timers.delete(timer) && callback() };
    const stop = realClock.after(milliseconds, timer.fire);
    timers.add(timer);
    return () => (timers.delete(timer), stop());
  }
  function skip(milliseconds) {
    skipped += milliseconds;
    for (const timer of Array.from(timers)) if (timer.due <= now()) timer.fire();
  }
  onTestFinished(() => timers.clear());
  return { ...realClock, now, after, skip };
}

export async function serve(starting) {
  const server = await starting;
  onTestFinished(() => server.close());
  return server;
}

/** The engine in the test's own process, on real sockets. */
export function startEngine({ slots = Infinity, commands = {} } = {}) {
  const capture = new Capture();
  const clock = skippableClock();
  const direct = { ...nodeNetwork({ commands: new Map(Object.entries(commands)) }), slots: () => slots };
  const engine = createEngine({ networks: { direct }, clock }, capture);
  onTestFinished(stopChildren);
  const operation = (id) => engine.operations().find((candidate) => candidate.id === id);
  return {
    engine,
    capture,
    clock,
    operation,
    card: (id) => engine.cards(0, Infinity).cards.find((card) => card.id === id),
    rows: async (filter = '') => (await engine.rows({ filter })).rows,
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
