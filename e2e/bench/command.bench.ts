/** The command from its start to its exit, beside a bare Node script that does the same work. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { startFlood } from '../servers';
import { BIN } from '../support/cli';
import { bench, expect, percentile } from './bench';
import { INSPECTOR, inspectorEnvironment } from './peers';

const [BARE_CALL, BARE_SERVER] = ['call', 'server'].map((name) =>
  fileURLToPath(new URL(`command/bare-${name}.cjs`, import.meta.url)),
);
const NODE = process.execPath;
const LISTEN = `require('node:http').createServer().listen(0, '127.0.0.1', () => console.log('http://'))`;

const flooding = (count) => ['tools/call', JSON.stringify({ name: 'flood', arguments: { count } })];
const inInspector = (server, count) =>
  [INSPECTOR, '--cli', ...server].concat(
    `--method tools/call --tool-name flood --tool-arg count=${count}`.split(' '),
  );

/** Milliseconds until it exits or, if it `serves`, until it has printed `says`. */
async function timeOf([program, ...args], { says, serves = false, status = 0, env = {} }) {
  const cwd = bench.info().outputPath('folder');
  mkdirSync(cwd, { recursive: true });
  rmSync(`${cwd}/saved`, { force: true });
  // Nothing is inherited, since NODE_EXTRA_CA_CERTS, for one, would add the same 35 ms to the floor.
  const options = { cwd, env: { PATH: process.env.PATH, WIRELENS_HOME: process.env.WIRELENS_HOME, ...env } };
  const start = performance.now();
  const child = spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'ignore'] });
  let [output, readyAt] = [Buffer.alloc(0), undefined];
  child.stdout.on('data', (bytes) => {
    output = Buffer.concat([output.subarray(-10_000), bytes]);
    if (!serves || readyAt || !output.includes(says)) return;
    readyAt = performance.now();
    child.kill();
  });
  const [code] = await once(child, 'close');
  const time = (readyAt ?? performance.now()) - start;
  expect(output.toString(), args.join(' ')).toContain(says);
  if (!serves) expect(code, args.join(' ')).toBe(status);
  return time;
}

/** The median time of each, taking turns. */
async function medians(runs, timers) {
  const times = timers.map(() => []);
  for (let run = 0; run < runs; run++)
    for (const [index, timer] of timers.entries()) times[index].push(await timer());
  return times.map((list) => percentile(list, 0.5));
}

const ours = (args, expected) => () => timeOf([NODE, BIN, ...args], expected);
const bare = (args, expected) => () => timeOf([NODE, ...args], expected);
const theirs = (server, count) => () =>
  timeOf(inInspector(server, count), {
    says: `flood done ${count}`,
    env: inspectorEnvironment(bench.info().outputPath('folder')),
  });

function compare(figure, name, [floor, time], limit?) {
  figure(`${name}, floor`, floor, ' ms');
  figure(name, time, ' ms');
  figure(`${name}, against the floor`, time / floor, '×', limit);
}

bench('wirelens call, start to exit', async ({ flood, figure }) => {
  const stdio = [NODE, BARE_SERVER];
  const calls = {
    'MCP on HTTP': {
      args: [flood.url, ...flooding(1)],
      says: 'done',
      server: [flood.url, '--transport', 'http'],
    },
    'MCP on stdio': { args: [...flooding(1), '--', ...stdio], says: 'done', server: stdio },
    A2A: { args: [new URL(flood.url).origin, 'message', '1'], says: 'word 1 ' },
  };
  for (const [name, { args, says, server }] of Object.entries(calls)) {
    const times = await medians(15, [
      bare([BARE_CALL, ...args], { says }),
      ours(['call', ...args], { says }),
    ]);
    compare(figure, name, times, 2);
    if (!INSPECTOR || !server) continue;
    const [peer] = await medians(3, [theirs(server, 1)]);
    figure(`${name}, against Inspector's ${Math.round(peer)} ms`, times[1] / peer, '×', 0.5);
  }
});

const mcpFlood = (url, count) => ({
  call: [url, ...flooding(count)],
  run: [url, 'flood', `count=${count}`],
  says: `flood done ${count}`,
});

function a2aFlood(url, count) {
  const { origin } = new URL(url);
  return { call: [origin, 'message', `${count}`], run: [origin, `${count}`], says: `word ${count} ` };
}

for (const [name, flooded] of Object.entries({ 'MCP events': mcpFlood, 'A2A chunks': a2aFlood })) {
  for (const count of [100_000, 1_000_000]) {
    bench(`The command, ${count.toLocaleString('en-US')} ${name}`, async ({ flood, figure }) => {
      const { call, run, says } = flooded(flood.url, count);
      const saving = [...call, '--save', 'saved'];
      const [floor, called, ran, savingFloor, saved] = await medians(3, [
        bare([BARE_CALL, ...call], { says }),
        ours(['call', ...call], { says }),
        ours(['run', ...run], { says }),
        bare([BARE_CALL, ...saving], { says }),
        ours(['call', ...saving], { says }),
      ]);
      compare(figure, 'call', [floor, called], 2);
      figure('run, against the floor', ran / floor, '×', 2);
      compare(figure, 'call --save', [savingFloor, saved], 2);
      rmSync(bench.info().outputPath('folder'), { recursive: true });
      if (!INSPECTOR || flooded !== mcpFlood || count > 100_000) return;
      const peer = await theirs([flood.url, '--transport', 'http'], count)();
      figure(`call, against Inspector's ${Math.round(peer)} ms`, called / peer, '×', 0.5);
    });
  }
}

bench('The command, 300,000 events of other kinds', async ({ serve, figure }) => {
  const kinds = {
    'Logs in Chinese, with emoji': ['chinese', mcpFlood],
    'Structured logs, with SSE ids and CRLF': ['structured', mcpFlood, { BLANK_LINE: '\r\n\r\n' }],
    'A2A status messages': ['status', (...given) => ({ ...a2aFlood(...given), says: 'COMPLETED' })],
  };
  for (const [name, [events, flooded, env]] of Object.entries(kinds)) {
    const { call, says } = flooded((await serve(startFlood({ events }))).url, 300_000);
    const timers = [bare([BARE_CALL, ...call], { says, env }), ours(['call', ...call], { says })];
    compare(figure, name, await medians(3, timers), 2);
  }
});

bench('The other commands', async ({ flood: { url }, figure }) => {
  const capture = bench.info().outputPath('capture.wirelens');
  await ours(['call', url, ...flooding(1), '--save', capture], { says: 'done' })();
  const config = bench.info().outputPath('mcp.json');
  writeFileSync(config, '{"mcpServers":{"shop":{"command":"node","args":["server.js"]}}}');

  const serving = { says: 'http://', serves: true };
  const groups = {
    'A script that prints a line': [
      bare(['-p', '1'], { says: '1' }),
      {
        '--version': ours(['--version'], { says: '.' }),
        '--help': ours(['--help'], { says: 'Usage' }),
        wrap: ours(['wrap', config], { says: 'tap' }),
        rows: ours(['rows', capture], { says: 'flood' }),
        diff: ours(['diff', capture, capture], { says: '' }),
        'check FILE': ours(['check', capture], { says: 'flood-server' }),
      },
    ],
    'A script that lists the tools': [
      bare([BARE_CALL, url, 'tools/list', '{}'], { says: 'flood' }),
      {
        list: ours(['list', url], { says: 'flood' }),
        describe: ours(['describe', url, 'flood'], { says: 'count' }),
        // The load server takes any Origin, which is an error.
        'check SERVER': ours(['check', url], { says: 'flood-server', status: 1 }),
        test: ours(['test', capture, url], { says: 'flood' }),
      },
    ],
    'A script that listens': [
      bare(['-e', LISTEN], serving),
      {
        'The page': ours(['--port', '0', '--no-open'], serving),
        tap: ours(['tap', url, '--port', '0'], serving),
        mock: ours(['mock', capture], serving),
        demo: ours(['demo'], serving),
      },
    ],
  };
  for (const [floorName, [floor, commands]] of Object.entries(groups)) {
    const [least, ...times] = await medians(5, [floor, ...Object.values(commands)]);
    figure(floorName, least, ' ms');
    for (const [index, name] of Object.keys(commands).entries())
      figure(`${name}, in ${Math.round(times[index])} ms`, times[index] / least, '×');
  }
});
