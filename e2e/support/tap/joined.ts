/** Taps and companions in the test's own process, which find each other as their commands do. */
import { onTestFinished } from 'vitest';
import { Companion } from '../../../src/cli/companion/companion';
import { servePage } from '../../../src/cli/companion/serve-page';
import { GateFile } from '../../../src/cli/link/gate-file';
import { HostCompanion } from '../../../src/cli/link/host-companion';
import { JoinedTap } from '../../../src/cli/link/joined-tap';
import { interceptorFor } from '../../../src/cli/tap/interceptor-for';
import { TapLog } from '../../../src/cli/tap/log';

function untilTestEnds(stop) {
  let stopped;
  const once = () => (stopped ??= stop());
  onTestFinished(once);
  return once;
}

/** Its traffic is written by hand: `call` logs a call of the tool of that name. */
export async function joinTap(name, { address = 'http://127.0.0.1:9/mcp', headers = [], dialer } = {}) {
  const log = new TapLog(address, headers, { name });
  const interceptor = interceptorFor(log);
  const joined = new JoinedTap({ log, dialer, interceptor }, { open: false, port: 0 });
  const end = untilTestEnds(() => (log.end(), joined.leave()));
  function call(tool) {
    const exchange = log.begin({ method: 'POST', url: address, headers: [] });
    const request = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: String(tool) } };
    exchange.record('client', Buffer.from(JSON.stringify(request)));
    exchange.endRequest(true);
  }
  return { log, interceptor, call, end, url: /http\S+/.exec(await joined.whereToLook)[0] };
}

export async function startCompanion(port = 0) {
  const companion = new Companion({ gate: new GateFile() });
  const host = new HostCompanion(companion);
  await host.claimPort(port);
  const { url, close } = await servePage(companion, { port });
  const stop = untilTestEnds(() => close().then(() => host.stop()));
  await host.start(url);
  return { companion, url, stop };
}

/** Each call as its tap's name and its tool. */
export async function callsIn(engine) {
  const rows = await engine.rowsAfter('kind:request', 0, 1000);
  const toolOf = async (row) => JSON.parse((await engine.wireRow(row)).text).params.name;
  return Promise.all(rows.map(async ({ row, connectionName }) => `${connectionName} ${await toolOf(row)}`));
}
