import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { everythingStdio, startSessionMcp, STDIO_NOISE, stdioMcp } from '../servers';
import { dashes } from '../support/command-line';
import { expect, test } from '../support/fixtures';
import { isRunning } from '../support/processes';

async function pidsOf(ui) {
  await ui.call('pid');
  await ui.expectState('completed');
  return Object.values(
    JSON.parse((await ui.page.evaluate(() => window.wirelens.operations())).at(-1).output),
  );
}

test('server-everything is started, listed and called', async ({ ui, companion }) => {
  await companion(...dashes(everythingStdio()));
  await ui.call('echo', { message: 'over stdio' });
  await expect(ui.card).toContainText('Echo: over stdio');
  await expect(ui.server).toContainText('stdio');
});

test('case 36: stray stdout and stderr are rows, and parsing goes on', async ({ ui, companion }) => {
  await companion(...dashes(stdioMcp({ noise: true })));
  await ui.call('add', { a: 1, b: 2 });
  await ui.expectState('completed');
  expect((await ui.rows('kind:invalid')).map(({ text }) => text)).toEqual([
    '',
    STDIO_NOISE.banner,
    STDIO_NOISE.betweenFrames,
  ]);
  expect(await ui.texts('kind:log -is:error')).toContain(STDIO_NOISE.stderr);
  await ui.row(STDIO_NOISE.banner).click();
  await expect(ui.detail).toContainText('Write logs to stderr');
});

test('an exit is a row, and Restart starts a new process', async ({ ui, companion }) => {
  await companion(...dashes(stdioMcp()));
  const before = await pidsOf(ui);
  await ui.call('exit', { code: 3 });
  await expect(ui.row('process exited').first()).toContainText('exit code 3');
  await ui.expectState('failed');
  await ui.alert.getByRole('button', { name: 'Restart' }).click();
  await expect(ui.alert).toHaveCount(0);
  expect(await pidsOf(ui)).not.toEqual(before);
});

test('a server that dies as it starts is explained by its stderr', async ({ ui, companion }) => {
  await companion('--', process.execPath, '-e', 'console.error("no API key"); process.exit(4)');
  for (const phrase of ['The process exited', 'exit code 4', 'no API key'])
    await expect(ui.alert).toContainText(phrase);
  await ui.alert.getByRole('button', { name: 'Restart' }).click();
  await expect.poll(async () => (await ui.rows('"no API key"')).length).toBeGreaterThan(2);
});

for (const signal of ['SIGINT', 'SIGTERM', 'SIGKILL']) {
  test(`no child or grandchild outlives the companion’s ${signal}, though both ignore SIGTERM`, async ({
    ui,
    companion,
  }) => {
    const running = await companion(...dashes(stdioMcp({ stubborn: true })));
    const pids = await pidsOf(ui);
    expect(pids.map(isRunning)).toEqual([true, true]);
    await running.stop(signal);
    await expect.poll(() => pids.map(isRunning)).toEqual([false, false]);
  });
}

test('closing the page ends its server', async ({ ui, page, companion }) => {
  await companion(...dashes(stdioMcp({ stubborn: true })));
  const pids = await pidsOf(ui);
  await page.goto('about:blank');
  await expect.poll(() => pids.map(isRunning)).toEqual([false, false]);
});

test('a VS Code config, with a byte-order mark, comments and trailing commas, starts its servers', async ({
  ui,
  page,
  companion,
  serve,
}, testInfo) => {
  const remote = await serve(startSessionMcp({ token: 'letmein' }));
  const { command, args } = stdioMcp();
  const file = testInfo.outputPath('my project/.vscode/mcp.json');
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(testInfo.outputPath('my project/.env'), 'FROM_FILE=secret value\r\n');
  writeFileSync(
    file,
    `\ufeff{ // servers\r\n "servers": {
      "local one": { "command": ${JSON.stringify(command)}, "args": ${JSON.stringify(args)}, "envFile": "\${workspaceFolder}/.env", },
      "remote": { "type": "http", "url": "${remote.url}", "headers": { "Authorization": "Bearer letmein" } },
      /* broken */ "gone": { "command": "no-such-command-anywhere" },
    }, }`,
  );
  const running = await companion('--config', file);
  await expect.poll(() => page.evaluate(async () => (await window.wirelens.connections()).length)).toBe(2);
  await ui.connections.getByRole('button', { name: /^local one/ }).click();
  await ui.call('env', { name: 'FROM_FILE' });
  await expect(ui.card).toContainText('secret value');
  expect(running.stderr).toContain('“no-such-command-anywhere” was not found');
  await ui.connections.getByRole('button', { name: 'gone failed' }).click();
  await expect(ui.alert).toContainText('gone was skipped');
});

test('a stopped companion is not blamed on the server, and a closed server can be opened again', async ({
  ui,
  page,
  companion,
}) => {
  const running = await companion(...dashes(stdioMcp()));
  await ui.connections.getByRole('button', { name: 'Close stdio-test-server' }).click();
  await page.getByRole('button', { name: 'Companion: paired' }).click();
  await page.getByRole('button', { name: /^Restart ./ }).click();
  await expect(ui.composer).toBeVisible();
  await running.stop('SIGINT');
  await expect(ui.alert).toContainText('The companion has stopped');
});
