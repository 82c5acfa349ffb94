/** The commands that read files, each beside a bare script. `SCALE=0.1` makes it quick. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { BIN } from '../support/cli';
import { bench, expect } from './bench';
import { megabytesIn, PRINT_PEAK } from './peak';
import { browserHar, compactHar, session, stdioLog, written } from './recordings';

const SCALE = Number(process.env.SCALE ?? 1);
const FLOORS = fileURLToPath(new URL('file-floors.js', import.meta.url));

/** A usual size, and ten times that. */
const sizes = (largest) => [largest / 10, largest].map((size) => Math.round(size * SCALE));
const counted = (size, what) => `${size.toLocaleString('en-US')} ${what}`;

const filesBench = bench.extend({
  /** Writes a session to a file. */
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from its first parameter
  file: ({}, provide, info) => provide((name, pieces) => written(info.outputPath(name), pieces)),

  /** Times the command from start to exit, just after its floor, and returns what it printed. */
  beside: async ({ figure }, provide) => {
    await provide(async (name, command, floor, limits = {}) => {
      const bare = await run([FLOORS, ...floor]);
      expect(bare.status).toBe(0);
      const ours = await run([BIN, ...command]);
      figure(name, ours.seconds, ' s', limits.seconds);
      figure(`${name}, against a floor of ${bare.seconds.toFixed(2)} s`, ours.seconds / bare.seconds, '×');
      if (limits.megabytes)
        figure(
          `${name}, peak RSS; the floor’s is ${Math.round(bare.megabytes)} MB`,
          ours.megabytes,
          ' MB',
          limits.megabytes,
        );
      return ours.output;
    });
  },
});

async function run(args) {
  const start = performance.now();
  const child = spawn(process.execPath, ['--import', PRINT_PEAK, ...args], {
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const [output, errors, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'exit'),
  ]);
  return { output, status, seconds: (performance.now() - start) / 1000, megabytes: megabytesIn(errors) };
}

filesBench('check of a file', async ({ file, beside }) => {
  // The first run after a build also writes the command's code cache.
  await run([BIN, 'check', await file('first.har', compactHar(session({ calls: 10 })))]);
  async function check(name, path, limits?) {
    expect(await beside(name, ['check', path], ['read', path], limits)).toContain('0 errors');
  }
  for (const calls of sizes(100_000)) {
    const path = await file('compact.har', compactHar(session({ calls })));
    await check(
      `A HAR of ${counted(calls, 'calls')}`,
      path,
      calls === 100_000 ? { seconds: 5.4, megabytes: 300 } : {},
    );
  }
  for (const calls of sizes(20_000)) {
    const path = await file('browser.har', browserHar(session({ calls, word: '螺栓 🔩' })));
    await check(`A browser’s HAR of ${counted(calls, 'calls')}`, path);
  }
  for (const tools of sizes(5000))
    await check(counted(tools, 'tools'), await file('tools.jsonl', stdioLog(session({ tools }))));
});

filesBench('rows, diff and exports', async ({ file, beside }, info) => {
  for (const calls of sizes(100_000)) {
    const path = await file('log.jsonl', stdioLog(session({ calls })));
    const rows = await beside(
      `rows of a log, ${counted(2 * calls, 'rows')}`,
      ['rows', path],
      ['print', path],
    );
    expect(rows).toContain(`Found bolt ${calls - 1}`);
  }
  for (const tools of sizes(5000)) {
    const paths = [
      await file('old.jsonl', stdioLog(session({ tools }))),
      await file('new.jsonl', stdioLog(session({ tools, limitType: 'string' }))),
    ];
    const changes = await beside(
      `diff of ${counted(tools, 'changed tools')}`,
      ['diff', ...paths],
      ['read', ...paths],
    );
    expect(changes).toContain(counted(tools, 'changed'));
  }
  for (const calls of sizes(10_000)) {
    const path = await file('compact.har', compactHar(session({ calls })));
    for (const format of ['har', 'otlp']) {
      const [ours, bare] = [info.outputPath(`${calls}.${format}`), info.outputPath('bare.json')];
      const name = `check --save of ${counted(calls, 'calls')}, as ${format.toUpperCase()}`;
      expect(await beside(name, ['check', path, '--save', ours], ['save', path, bare])).toContain('0 errors');
    }
  }
});

filesBench('test and mock', async ({ file, beside, figure }) => {
  for (const calls of sizes(8000)) {
    const path = await file('compact.har', compactHar(session({ calls })));
    const command = ['test', path, '--', process.execPath, FLOORS, 'serve', path];
    expect(await beside(`test of ${counted(calls, 'calls')}`, command, ['replay', path])).toMatch(
      /\d passed in/,
    );
  }
  for (const calls of sizes(40_000)) {
    const path = await file('compact.har', compactHar(session({ calls })));
    const bare = await timeAnswers([FLOORS, 'serve', path], calls);
    const ours = await timeAnswers([BIN, 'mock', path, '--stdio'], calls);
    for (const [what, unit] of [
      ['start', ' s'],
      ['answer', ' µs'],
    ])
      figure(
        `mock of ${counted(calls, 'calls')}, to ${what}; the floor is ${Number(bare[what].toPrecision(2))}${unit}`,
        ours[what],
        unit,
      );
  }
});

/** The seconds until a server on stdio answers its handshake, and the microseconds that each call then takes. */
async function timeAnswers(args, recorded) {
  const times = [performance.now()];
  const calls = Math.min(recorded, 4000);
  const server = spawn(process.execPath, args, { stdio: ['pipe', 'pipe', 'ignore'] });
  const answers = createInterface(server.stdout)[Symbol.asyncIterator]();
  let wrong = 0;
  for (const [request, answer] of session({ calls })) {
    server.stdin.write(`${request}\n`);
    if (answer && !isDeepStrictEqual(JSON.parse((await answers.next()).value), JSON.parse(answer))) wrong++;
    times[1] ??= performance.now();
  }
  const answer = ((performance.now() - times[1]) * 1000) / calls;
  server.stdin.end();
  expect(wrong).toBe(0);
  return { start: (times[1] - times[0]) / 1000, answer };
}
