/** Small calls and floods through a tap, beside a bare pipe and mitmproxy, and the tap's memory. */
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream, mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import which from 'which';
import { BIN } from '../support/cli';
import { bench, expect, percentile } from './bench';
import { addressOf, httpClient, PEERS, start, stdioClient } from './tap-client.js';

const NODE = process.execPath;
const MITMDUMP = which.sync('mitmdump', { nothrow: true });
const RULES = ['--fault', 'tool:quote => drop', '--fault', 'method:resources/read => drop'];
const ROUNDS = 3;
const ROUND_MS = 500;
/** V8 takes a few thousand calls to compile the tap. */
const WARM_UP_MS = 1500;
const EVENTS = 200_000;
const TARGET = { ratio: 1.25, megabytes: 200 };

/** Each load resolves to the number of calls or events that passed. */
const callsFor = (milliseconds, atOnce) => async (client) => {
  const [before, end] = [client.sent(), performance.now() + milliseconds];
  await client.callUntil(() => performance.now() > end, atOnce);
  return client.sent() - before;
};
const floodOf = (message) => (client) => client.call({ events: EVENTS, message }).then(() => EVENTS);
const LOADS = {
  'One call at a time': callsFor(ROUND_MS, 1),
  '16 calls at a time': callsFor(ROUND_MS, 16),
  'A flood in ASCII': floodOf('Reading the index of this file, and of the twelve files that it imports'),
  'A flood in Chinese and emoji': floodOf('正在读取这个文件的索引，以及它导入的十二个文件 📚🚀'),
};

/** Each gives what names its server, and a client for whatever stands in front of that. */
const TRANSPORTS = {
  stdio: async () => ({ target: ['--', NODE, PEERS, 'stdio-server'], clientOf: stdioClient }),
  async HTTP(serve) {
    const server = start([NODE, PEERS, 'http-server']);
    await serve({ close: () => server.child.kill() });
    return {
      target: [await addressOf(server)],
      clientOf: async (middle) => httpClient(middle, await addressOf(middle)),
    };
  },
};

async function startMitmproxy(server, folder) {
  const free = createServer().listen(0, '127.0.0.1');
  await once(free, 'listening');
  const { port } = free.address();
  await once(free.close(), 'close');
  const options = [
    `--mode=reverse:${new URL(server).origin}`,
    '--listen-host=127.0.0.1',
    `--listen-port=${port}`,
  ];
  const middle = start([
    MITMDUMP,
    '--quiet',
    ...options,
    '--set=stream_large_bodies=1',
    `--set=confdir=${folder}`,
  ]);
  await expect(async () => {
    const socket = connect(port, '127.0.0.1');
    await once(socket, 'connect');
    socket.destroy();
  }).toPass();
  return { middle, client: httpClient(middle, `http://127.0.0.1:${port}/mcp`) };
}

function homeWithGate(info) {
  const home = info.outputPath('home');
  mkdirSync(home, { mode: 0o700 });
  writeFileSync(join(home, 'gate.json'), '{"version":1,"holdsDestructiveTools":true}');
  return home;
}

async function untilSaved({ file, client }) {
  const hasLastAnswer = async () => {
    const size = statSync(file, { throwIfNoEntry: false })?.size;
    const end = size ? await text(createReadStream(file, { start: Math.max(size - 20_000, 0) })) : '';
    return end.includes(`sum\\":${client.sent()}}`);
  };
  while (file && !(await hasLastAnswer())) await sleep(10);
}

/** In microseconds for each call or event. */
async function timesOf(load, way) {
  const before = performance.now();
  const count = await load(way.client);
  const passed = performance.now();
  await untilSaved(way);
  return { passed: (1000 * (passed - before)) / count, saved: (1000 * (performance.now() - before)) / count };
}

async function stop({ client, middle }) {
  client.stop();
  expect(await middle.stderr).not.toContain('wirelens:');
}

async function answersIn(file) {
  let count = 0;
  for await (const line of createInterface(createReadStream(file))) count += line.split('sum\\"').length - 1;
  rmSync(file);
  return count;
}

/** The RSS of a process, and that of its saver. */
function megabytesOf({ child }) {
  const processes = String(execFileSync('ps', ['-Ao', 'pid=,ppid=,rss=,args='])).split('\n');
  const rssOf = (pattern) =>
    Number(processes.map((line) => pattern.exec(line)).find(Boolean)?.[1]) * 1.024e-3;
  return {
    own: rssOf(RegExp(`^ *${child.pid} +\\d+ +(\\d+)`)),
    saver: rssOf(RegExp(`\\d +${child.pid} +(\\d+) .*saver`)),
  };
}

for (const [transport, prepare] of Object.entries(TRANSPORTS)) {
  bench(`Calls and floods through a tap, on ${transport}`, async ({ serve, figure }, info) => {
    const { target, clientOf } = await prepare(serve);
    async function through(command, file?) {
      const middle = start([NODE, ...command, ...(file ? ['--save', file] : []), ...target]);
      return { middle, client: await clientOf(middle), file };
    }
    const tap = [BIN, 'tap', '--port', '0'];
    const ways = {
      pipe: await through([PEERS, 'pipe']),
      tap: await through(tap),
      'with rules': await through([...tap, ...RULES]),
      'with the gate': await through([BIN, 'tap', '--no-open', '--home', homeWithGate(info)]),
      'with --save': await through(tap, info.outputPath('tap.wirelens')),
      ...(MITMDUMP &&
        transport === 'HTTP' && { mitmproxy: await startMitmproxy(target[0], info.outputPath('mitmproxy')) }),
    };
    for (const way of Object.values(ways)) {
      await serve({ close: () => way.middle.child.kill() });
      await way.client.listTools();
      await timesOf(callsFor(WARM_UP_MS, 16), way);
    }

    for (const [name, load] of Object.entries(LOADS)) {
      const rounds = [];
      for (let round = 0; round < ROUNDS; round++)
        for (const [way, running] of Object.entries(ways))
          rounds.push({ way, ...(await timesOf(load, running)) });
      const median = (way, time = 'passed') =>
        percentile(
          rounds.filter((each) => each.way === way).map((each) => each[time]),
          0.5,
        );
      const floor = median('pipe');
      figure(`${name}: a bare pipe`, floor, ' µs');
      for (const way of Object.keys(ways).slice(1))
        figure(
          `${name}: ${way}`,
          median(way) / floor,
          '×',
          /mitmproxy|gate/.test(way) ? undefined : TARGET.ratio,
        );
      figure(`${name}: until all is saved`, median('with --save', 'saved') / floor, '×');
    }
    await Promise.all(Object.values(ways).map(stop));
    const { client, file } = ways['with --save'];
    figure('Answers missing from the saved file', client.sent() - (await answersIn(file)), '', 0);
  });

  bench(`A tap's memory on ${transport}, with --save and a host`, async ({ serve, cli, figure }, info) => {
    const { target, clientOf } = await prepare(serve);
    const host = cli(['--no-open', '--port', '0']);
    await host.printed(/(http\S+)/);
    const file = info.outputPath('tap.wirelens');
    const middle = start([NODE, BIN, 'tap', '--save', file, ...target]);
    await serve({ close: () => middle.child.kill() });
    const client = await clientOf(middle);
    for (const count of [50_000, 150_000]) {
      await client.callUntil(() => client.sent() >= count, 16);
      await untilSaved({ file, client });
      const [after, { own, saver }] = [`After ${count.toLocaleString('en-US')} calls`, megabytesOf(middle)];
      figure(`${after}: the tap`, own, ' MB', TARGET.megabytes);
      figure(`${after}: the tap and its saver`, own + saver, ' MB', TARGET.megabytes);
      figure(`${after}: the host`, megabytesOf({ child: host.process }).own, ' MB', TARGET.megabytes);
    }
    await stop({ client, middle });
    figure('Answers missing from the saved file', client.sent() - (await answersIn(file)), '', 0);
  });
}
