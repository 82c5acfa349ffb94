import { execFile, spawn } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { startModernMcp } from '../servers';
import { expect, test } from '../support/fixtures';
import { checkFixture } from './fixture';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const MAX_INSTALLED_BYTES = 25e6;

const run = async (cwd, command, ...args) => (await promisify(execFile)(command, args, { cwd })).stdout;

let scratch;
test.beforeEach(() => {
  // Outside the project, where nothing can be found in its node_modules by accident.
  scratch = mkdtempSync(join(tmpdir(), 'wirelens-'));
});
test.afterEach(() => rmSync(scratch, { recursive: true, force: true }));

/** The project as it is now, committed or not, with nothing built. */
async function copyOfSource() {
  const source = join(scratch, 'source');
  for (const file of (await run(ROOT, 'git', 'ls-files', '-z', '-co', '--exclude-standard')).split('\0')) {
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(source, file));
  }
  return source;
}

const ORIGINS = {
  async 'npm pack'() {
    const source = await copyOfSource();
    cpSync(join(ROOT, 'dist'), join(source, 'dist'), { recursive: true });
    // The build is done. Some versions of npm run `prepare` whatever they are told.
    await run(source, 'npm', 'pkg', 'delete', 'scripts.prepare');
    return join(source, (await run(source, 'npm', 'pack', '--silent')).trim());
  },
  async 'a git URL'() {
    const source = await copyOfSource();
    await run(source, 'git', 'init', '--quiet');
    await run(source, 'git', 'add', '.');
    await run(
      source,
      'git',
      '-c',
      'user.name=test',
      '-c',
      'user.email=test@example.invalid',
      'commit',
      '--quiet',
      '-m',
      'Test',
    );
    return `git+${pathToFileURL(source).href}`;
  },
};

/** A user's script. Were the types missing or `any`, the expected errors would not come. */
const CONSUMER = `import type { Operation, State } from 'wirelens';

const { id } = await window.wirelens.connect('http://localhost:3000/mcp', { route: 'direct' });
const operations: Operation[] = await wirelens.operations();
export const states: State[] = operations.map(({ state }) => state);
// @ts-expect-error
await wirelens.request(id);
// @ts-expect-error
await window.wirelens.save('pdf');
`;

async function checkConsumer(folder) {
  writeFileSync(join(folder, 'script.mts'), CONSUMER);
  const tsc = join(ROOT, 'node_modules/.bin/tsc');
  return run(folder, tsc, '--noEmit', '--strict', '--module', 'nodenext', 'script.mts').catch(
    ({ message, stdout }) => message + stdout,
  );
}

for (const [origin, prepare] of Object.entries(ORIGINS)) {
  test(`installed in an empty folder from ${origin}, it has types, serves the page and calls a server`, async ({
    ui,
    cli,
    serve,
  }) => {
    test.setTimeout(600_000);
    const folder = join(scratch, 'empty');
    mkdirSync(folder);
    writeFileSync(join(folder, 'package.json'), '{}');
    await run(folder, 'npm', 'install', '--prefer-offline', '--no-audit', await prepare());
    const modules = join(folder, 'node_modules');
    const size = readdirSync(modules, { recursive: true }).reduce(
      (sum, file) => sum + statSync(join(modules, file)).size,
      0,
    );
    expect(size).toBeLessThan(MAX_INSTALLED_BYTES);
    expect(existsSync(join(modules, 'wirelens/LICENSE'))).toBe(true);
    expect(await checkConsumer(folder)).toBe('');
    if (origin === 'npm pack') await checkFixture(folder);

    const server = await serve(startModernMcp({ cors: false }));
    const bin = join(modules, '.bin/wirelens');
    expect(
      await run(folder, bin, 'call', server.url, 'tools/call', '{"name":"add","arguments":{"a":1,"b":2}}'),
    ).toContain('"sum":3');
    await ui.open(await cli([server.url], { bin, cwd: folder }).pageUrl());
    await ui.call('add', { a: 20, b: 22 });
    await expect(ui.card).toContainText('42');
    expect(await cli(['demo'], { bin, cwd: folder }).printed(/MCP server: (\S+)/)).toMatch(/\/mcp$/);
  });
}

test('the development server has the relay too', async ({ ui, serve }) => {
  test.setTimeout(180_000);
  const dev = spawn(process.execPath, ['--import', 'tsx', 'src/cli/dev.ts'], { cwd: ROOT });
  let output = '';
  dev.stdout.on('data', (text) => (output += text));
  try {
    await expect.poll(() => output, { timeout: 60_000 }).toContain('#token=');
    await ui.open(/Wirelens is at (\S+)/.exec(output)[1]);
    await ui.connect((await serve(startModernMcp({ cors: false }))).url);
    await expect(ui.server).toContainText('Relay');
  } finally {
    dev.kill();
  }
});
