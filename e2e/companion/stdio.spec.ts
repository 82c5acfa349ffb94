import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { startSessionMcp, STDIO_NOISE, stdioMcp } from '../servers';
import { dashes } from '../support/command-line';
import { expect, test } from '../support/fixtures';
import { inspect } from '../support/inspect';
import { isRunning } from '../support/processes';
import { pairWith } from '../support/relay-client';
import { readDatabase, untilKept, writeDatabase } from '../support/storage';

const pidsIn = (output) => Object.values(JSON.parse(output));

/** The id of the connection to the process, once it is made. */
async function connectedProcess({ page }) {
  const find = async () =>
    (await page.evaluate(() => window.wirelens.connections())).find(({ transport }) => transport === 'stdio');
  await expect.poll(find).toBeDefined();
  return (await find()).id;
}

async function callProcess(ui, name, values = {}) {
  const id = await ui.page.evaluate(
    (asked) => window.wirelens.request(...asked),
    [await connectedProcess(ui), 'tools/call', { name, arguments: values }],
  );
  return ui.cardOf(id);
}

async function pidsOf(ui) {
  await ui.expectState('completed', await callProcess(ui, 'pid'));
  return pidsIn((await ui.operations()).at(-1).output);
}

/** As VS Code leaves one: with a byte-order mark, comments and trailing commas. */
function configOf({ command, args }, remoteUrl) {
  const file = test.info().outputPath('my project/.vscode/mcp.json');
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(test.info().outputPath('my project/.env'), 'FROM_FILE=secret value\r\n');
  writeFileSync(
    file,
    `\ufeff{ // servers\r\n "servers": {
      "local one": { "command": ${JSON.stringify(command)}, "args": ${JSON.stringify(args)}, "envFile": "\${workspaceFolder}/.env", },
      "remote": { "type": "http", "url": "${remoteUrl}", "headers": { "Authorization": "Bearer letmein" } },
      /* broken */ "gone": { "command": "no-such-command-anywhere" },
    }, }`,
  );
  return file;
}

/** Writes a server file of the user's, which by default runs the test server. Gives the arguments that name it. */
function serverFile(name, source?) {
  const [main, version] = stdioMcp().args;
  const path = test.info().outputPath(name);
  writeFileSync(path, source ?? `await import(${JSON.stringify(pathToFileURL(main).href)});`);
  return ['--', process.execPath, path, version];
}

test('a config’s process starts, its stray output and its exit are rows, and it ends with the page', async ({
  ui,
  page,
  companion,
  serve,
}) => {
  const remote = await serve(startSessionMcp({ token: 'letmein' }));
  const running = await companion(
    '--config',
    configOf(stdioMcp({ noise: true, stubborn: true }), remote.url),
  );

  await test.step('the servers start as the config says, and one that cannot is named', async () => {
    await expect.poll(() => page.evaluate(() => window.wirelens.connections())).toHaveLength(2);
    await ui.connections.getByRole('button', { name: /^local one/ }).click();
    await expect(await callProcess(ui, 'env', { name: 'FROM_FILE' })).toContainText('secret value');
    expect(running.stderr).toContain('“no-such-command-anywhere” was not found');
    await ui.connections.getByRole('button', { name: 'gone failed' }).click();
    await expect(ui.alert).toContainText('gone was skipped');
    await ui.alert.getByRole('button', { name: 'Dismiss' }).click();
  });

  const first = await pidsOf(ui);
  const { banner, betweenFrames, stderr } = STDIO_NOISE;
  expect((await ui.rows('kind:invalid')).map(({ text }) => text)).toEqual(['', banner, betweenFrames]);
  expect(await ui.texts('kind:log -is:error')).toContain(stderr);

  await test.step('an exit is a row', async () => {
    await callProcess(ui, 'exit', { code: 3 });
    await expect(ui.row('process exited').first()).toContainText('exit code 3');
    await ui.expectState('failed');
  });

  await test.step('Restart starts a new process, which ends with the page though it ignores SIGTERM', async () => {
    await ui.alert.getByRole('button', { name: 'Restart' }).click();
    await expect(ui.alert).toHaveCount(0);
    const second = await pidsOf(ui);
    expect(second).not.toEqual(first);
    await page.goto('about:blank');
    await expect.poll(() => second.map(isRunning)).toEqual([false, false]);
  });
});

test('no child or grandchild outlives the companion, though both ignore SIGTERM', async ({ cli }) => {
  async function stopBy(signal) {
    const companion = cli(['--port', '0', ...dashes(stdioMcp({ stubborn: true }))]);
    const { hello, send } = await pairWith(await companion.pageUrl());
    const pipe = await send(hello.targets[0].address, { channel: 'stdio' });
    pipe.write(Buffer.from('{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"pid"}}\n'));
    const pids = pidsIn(JSON.parse(Buffer.from((await pipe.read()).bytes)).result.content[0].text);
    expect(pids.map(isRunning)).toEqual([true, true]);
    await companion.stop(signal);
    await expect.poll(() => pids.map(isRunning), `after ${signal}`).toEqual([false, false]);
  }
  // Each sits out the server's grace period, so they do that together.
  await Promise.all(['SIGINT', 'SIGTERM', 'SIGKILL'].map(stopBy));
});

test('a server that is being edited restarts on each save, and says why it does not start', async ({
  ui,
  page,
  companion,
}) => {
  const args = serverFile('shop.mjs', 'console.error("no API key"); process.exit(4)');
  const running = await companion('--watch', args[2], ...args);
  const result = page.getByRole('region', { name: 'Result' });

  await test.step('one that dies as it starts is explained by its stderr', async () => {
    for (const phrase of ['The process exited', 'exit code 4', 'no API key'])
      await expect(ui.alert).toContainText(phrase);
    await expect(ui.connections).toContainText(`watching ${args[2]}`);
    await ui.button('Restart').click();
    // Each attempt starts the process twice: for server/discover, and then for initialize.
    await expect.poll(async () => (await ui.rows('"no API key"')).length).toBe(4);
  });

  await test.step('the old process does not answer for a new one that failed to start', async () => {
    serverFile('shop.mjs');
    await ui.call('add', { a: 4700, b: 11 });
    await expect(result).toContainText('4711');
    await page.getByRole('checkbox', { name: 'Run again after each restart' }).check();
    serverFile('shop.mjs', 'throw new Error("broken by an edit");');
    await expect(ui.alert.locator('mark')).toHaveText('Error: broken by an edit');
    await expect(page.evaluate(() => window.wirelens.request('c1', 'tools/list'))).rejects.toThrow(
      'not connected',
    );
    await expect(ui.field('a')).toHaveValue('4700');
    await inspect(page, 'a crash', ui.alert, ui.connections, ui.composer);
  });

  await test.step('the next save clears the error, and runs the last call', async () => {
    serverFile('shop.mjs');
    await expect(ui.cards).toHaveCount(2);
    await expect(ui.card).toContainText('4711');
    await expect(ui.alert).toHaveCount(0);
  });

  await test.step('one that the user has closed can be opened again, as the same connection', async () => {
    await ui.connections.getByRole('button', { name: 'Close stdio-test-server' }).click();
    await ui.button('Companion: paired').click();
    await page.getByRole('button', { name: /^Restart ./ }).click();
    await expect.poll(() => page.evaluate(() => window.wirelens.connections())).toMatchObject([{ id: 'c1' }]);
  });

  await test.step('a companion that stops is not blamed on the server', async () => {
    await running.stop('SIGINT');
    await expect(ui.alert).toContainText('The companion has stopped');
  });
});

test('drafts and captures belong to a command, its arguments and its folder', async ({
  ui,
  page,
  cli,
  companionPort,
}, info) => {
  const shop = serverFile('shop.mjs');
  const field = ui.field('a');
  let running;
  async function launch(cwd?) {
    await running?.stop();
    running = cli(['--port', companionPort, ...shop], { cwd });
    await ui.open(await running.pageUrl());
  }
  async function expectConnected(cards, draft) {
    await expect(ui.cards).toHaveCount(cards);
    await expect(ui.connections).toContainText(/MCP.*stdio/);
    await expect(ui.button('Reconnect')).toBeHidden();
    await expect(field).toHaveValue(draft);
  }

  await launch();
  await field.fill('4711');
  const drafts = async () => JSON.stringify((await readDatabase(page, ['drafts'])).stores);
  await expect.poll(drafts, { intervals: [100] }).toContain('4711');
  const withDraft = JSON.stringify(await readDatabase(page));
  await ui.callByScript('add', { a: 1, b: 2 });
  await ui.expectState('completed');
  await untilKept(page);

  await test.step('the same command gets them back, in a new page', async () => {
    await page.goto('about:blank');
    await launch();
    await expectConnected(1, '4711');
  });

  await test.step('the same command in another folder does not', async () => {
    const elsewhere = info.outputPath('elsewhere');
    mkdirSync(elsewhere);
    await launch(elsewhere);
    await expectConnected(0, '');
  });

  await test.step('drafts that are stored under a command’s bare name still open', async () => {
    await page.goto(new URL('icon.svg', page.url()).href);
    await page.evaluate(() => (sessionStorage.clear(), void indexedDB.deleteDatabase('wirelens')));
    await writeDatabase(page, JSON.parse(withDraft.replaceAll(/(stdio:node)#\w+/g, '$1')));
    await ui.open(await running.pageUrl());
    await expect(ui.connections).toContainText(/MCP.*stdio/);
    await expect(field).toHaveValue('4711');
  });
});
