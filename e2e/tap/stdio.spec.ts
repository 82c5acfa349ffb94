/** What the tap must leave as it is on stdio. */
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { startMock } from '../servers';
import { nodeScript } from '../support/command-line';
import { expect, test } from '../support/fixtures';

const stdioTap = (cli, script, options = []) => cli(['tap', ...options, ...nodeScript(script)]);

test('stdout carries the server’s bytes and nothing else, and the exit status is the server’s', async ({
  cli,
}) => {
  const tap = stdioTap(cli, 'process.stdin.pipe(process.stdout); process.exitCode = 7');
  const bytes = `{"id":1}\r\nnot JSON é\n${'x'.repeat(2e6)}\nno line end`;
  tap.process.stdin.end(bytes);
  expect([await tap.ended, tap.stdout === bytes]).toEqual([7, true]);
});

test('passes on a signal, and what the server says as it stops in its own time', async ({ cli }) => {
  const tap = stdioTap(
    cli,
    `process.on('SIGHUP', () => console.log('reloaded'));
    process.on('SIGTERM', () => process.stdin.on('data', () => (console.log('last words'), process.exit(3))));
    setInterval(() => {}, 1000);
    console.log('up')`,
  );
  await tap.printed(/^(up)$/m);
  tap.process.kill('SIGHUP');
  await tap.printed(/^(reloaded)$/m);
  tap.process.kill('SIGTERM');
  tap.process.stdin.write('now');
  expect([await tap.ended, tap.stdout]).toEqual([3, 'up\nreloaded\nlast words\n']);
});

test('the server goes on when its client has closed stderr', async ({ cli }) => {
  const tap = stdioTap(
    cli,
    `const { writeSync } = require('fs');
    process.stdin.once('data', () => {
      try { for (;;) writeSync(2, 'x'.repeat(1000)); } catch { console.log('went on'); }
    })`,
  );
  await tap.pageUrl();
  tap.process.stderr.destroy();
  tap.process.stdin.write('go');
  await tap.printed(/(went on)/);
});

test('the server runs though the page’s port is taken', async ({ cli, serve }) => {
  const { port } = new URL((await serve(startMock(() => {}))).url);
  const tap = stdioTap(cli, 'console.log("served")', ['--port', port]);
  expect(await tap.outcome()).toMatchObject({ status: 0, stdout: 'served\n' });
});

// e2e/companion/pairing.spec.ts shows that a page needs no more than these.
test('once its client has left, it stays until its page has fetched every asset', async ({ cli }) => {
  const script = `console.log('up'); process.stdin.resume().on('end', () => console.log('over'))`;
  const tap = stdioTap(cli, script, ['--port', '0']);
  const { origin } = new URL(await tap.pageUrl());
  await tap.printed(/^(up)$/m);
  const paths = await (await fetch(`${origin}/assets/`)).json();
  tap.process.stdin.end();
  await tap.printed(/^(over)$/m);
  const statuses = new Set();
  for (const path of paths) {
    const [response] = await once(request(origin + path, { method: 'HEAD' }).end(), 'response');
    statuses.add(response.resume().statusCode);
  }
  expect([[...statuses], await tap.ended]).toEqual([[200], 0]);
});

test('ends by a signal as the server does, though its client has stopped reading', async ({ cli }, info) => {
  const path = info.outputPath('tap.wirelens');
  const script = `process.stdout.write('x'.repeat(5e6)); console.error('wrote'); process.stdin.resume()`;
  const tap = stdioTap(cli, script, ['--save', path]);
  tap.process.stdout.pause();
  await tap.printed(/^(wrote)$/m);
  tap.process.kill('SIGTERM');
  expect(await once(tap.process, 'exit')).toEqual([null, 'SIGTERM']);
  expect(readFileSync(path, 'utf8')).toMatch(/"signal SIGTERM".*"type":"end"/s);
});
