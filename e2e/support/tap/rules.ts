import { PassThrough } from 'node:stream';
import { expect, onTestFinished } from 'vitest';
import { Child } from '../../../src/cli/network/child';
import { interceptorFor } from '../../../src/cli/tap/interceptor-for';
import { TapLog } from '../../../src/cli/tap/log';
import { joinStdio } from '../../../src/cli/tap/stdio-tap';
import { Hub } from '../../../src/core/intercept/hub';
import { Hubs } from '../../../src/core/intercept/hubs';
import { startEngine } from '../in-process/engine';
import { sightingsIn } from './http-tap';

/** Joins a tap to a hub of its own, and acts as its page would. */
export function rulesOf({ interceptor, log }) {
  const hub = new Hub();
  interceptor.hub = hub.join(log?.info.id ?? 'tap', interceptor);
  let lastId = 0;
  async function held(count = 1) {
    await expect.poll(() => interceptor.held, { interval: 2 }).toHaveLength(count);
    return interceptor.held;
  }
  return {
    hub,
    held,
    /** An engine that follows the tap and can act on it. */
    follow: () => {
      const app = startEngine({ hubs: new Hubs(hub, () => {}) });
      const observed = app.engine.observe(log.info, sightingsIn(log));
      return {
        ...app /** Ends the log, and waits until all of it has been read. */,
        settled: () => (log.end(), observed),
      };
    },
    add: async (filter, action, times) => {
      const id = `rule${++lastId}`;
      await hub.addRule({ id, filter, action, times });
      return () => hub.removeRule(id);
    },
    /** Waits for the one held message, and releases it in the way that `how` is or returns. */
    release: async (how) => {
      const [{ id, text }] = await held();
      await interceptor.release(id, typeof how === 'function' ? how(text) : how);
    },
  };
}

/** The stdio tap in the test's own process. */
export async function tappedProcess(command) {
  const client = { stdin: new PassThrough(), stdout: new PassThrough(), stderr: new PassThrough().resume() };
  const log = new TapLog('stdio:server');
  const interceptor = interceptorFor(log);
  const ended = joinStdio(client, await Child.start(command), command, log, { interceptor });
  onTestFinished(() => (client.stdin.end(), client.stdout.resume(), ended));
  return { ...client, log, interceptor, ended };
}
