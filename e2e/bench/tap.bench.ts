/** Many small calls through a tap with a small heap, and through a bare pipe. `CALLS=20000` makes it quick. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream, rmSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { BIN } from '../support/cli';
import { bench, expect } from './bench';

const CALLS = Number(process.env.CALLS ?? 500_000);
const AT_ONCE = 16;
const HEAP_MB = 512;
const PEERS = fileURLToPath(new URL('tap-peers.js', import.meta.url));
/** Sampled, since the system's own maximum counts the process that started it. */
const PRINT_PEAK = `data:text/javascript,let peak = 0;
  const sample = () => (peak = Math.max(peak, process.memoryUsage.rss()));
  setInterval(sample, 20).unref();
  process.on('exit', () => console.error('peak ' + sample()));`;

const call = (id) =>
  JSON.stringify({
    jsonrpc: '2.0',
    id,
    method: 'tools/call',
    params: { name: 'add', arguments: { a: id, b: 1 } },
  });
const isAnswer = (line, id) => JSON.parse(line).result.structuredContent.sum === id + 1;

function start(args) {
  const child = spawn(process.execPath, args);
  return { child, stderr: text(child.stderr), lines: createInterface(child.stdout) };
}

async function addressOf({ lines }) {
  for await (const line of lines) if (!line.startsWith('Wirelens')) return /http\S+/.exec(line)[0];
  throw new Error('It printed no address.');
}

/** Each gives what names its server, and makes the calls through whatever stands in front of that. */
const TRANSPORTS = {
  async stdio() {
    async function callThrough({ child, lines }) {
      let [sent, answered] = [0, 0];
      const send = () => sent < CALLS && child.stdin.write(`${call(sent++)}\n`);
      for (let open = 0; open < AT_ONCE; open++) send();
      for await (const line of lines) {
        if (!isAnswer(line, answered) || ++answered === CALLS) break;
        send();
      }
      expect(answered).toBe(CALLS);
    }
    return {
      target: ['--', process.execPath, PEERS, 'stdio-server'],
      callThrough,
      stop: (child) => child.stdin.end(),
    };
  },

  async HTTP(serve) {
    const server = start([PEERS, 'http-server']);
    await serve({ close: () => server.child.kill() });
    async function callThrough(middle) {
      const url = await addressOf(middle);
      const headers = { 'Content-Type': 'application/json', Accept: 'application/json, text/event-stream' };
      const options = { method: 'POST', headers, agent: new Agent({ keepAlive: true }) };
      let [sent, answered] = [0, 0];
      async function keepCalling() {
        for (let id; (id = sent++) < CALLS;) {
          const [response] = await once(request(url, options).end(call(id)), 'response');
          if (isAnswer(await text(response), id)) answered++;
        }
      }
      await Promise.all(Array.from({ length: AT_ONCE }, keepCalling));
      options.agent.destroy();
      expect(answered).toBe(CALLS);
    }
    return { target: [await addressOf(server)], callThrough, stop: (child) => child.kill() };
  },
};

async function secondsFor(work) {
  const before = performance.now();
  await work();
  return (performance.now() - before) / 1000;
}

for (const [name, prepare] of Object.entries(TRANSPORTS)) {
  bench(`${CALLS.toLocaleString('en-US')} calls through a tap, on ${name}`, async ({
    serve,
    figure,
  }, info) => {
    bench.setTimeout(3_600_000);
    const { target, callThrough, stop } = await prepare(serve);
    async function run(args) {
      const middle = start([`--max-old-space-size=${HEAP_MB}`, '--import', PRINT_PEAK, ...args, ...target]);
      const seconds = await secondsFor(() => callThrough(middle)).finally(() => stop(middle.child));
      const secondsToEnd = await secondsFor(() => middle.stderr);
      expect(await middle.stderr).not.toContain('wirelens:');
      return { seconds, secondsToEnd, megabytes: /peak (\d+)/.exec(await middle.stderr)?.[1] / 1e6 };
    }

    const pipe = await run([PEERS, 'pipe']);
    figure('A bare pipe', pipe.seconds, ' s');
    const file = info.outputPath('tap.wirelens');
    for (const [way, options] of Object.entries({ 'The tap': [], 'With --save': ['--save', file] })) {
      const { seconds, secondsToEnd, megabytes } = await run([BIN, 'tap', '--port', '0', ...options]);
      figure(way, seconds, ' s');
      figure(`${way}, against the pipe`, seconds / pipe.seconds, '×');
      figure(`${way}, peak RSS`, megabytes, ' MB', HEAP_MB);
      figure(`${way}, last answer to exit`, secondsToEnd, ' s');
    }
    let saved = 0;
    for await (const line of createInterface(createReadStream(file)))
      saved += line.split('structuredContent').length - 1;
    rmSync(file);
    figure('With --save, answers missing from the file', CALLS - saved, '', 0);
  });
}
