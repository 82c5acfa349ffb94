import {
  chmodSync,
  closeSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { beforeEach, expect, it, onTestFinished, vi } from 'vitest';
import { scratchFolder, wirelens } from '../../../e2e/support/in-process/command';
import { ConfigFile } from '../inputs/config-file';
import { findLauncher } from '../wrap/launcher';
import { readPorts } from '../wrap/ports';

const CONFIG = `{\r
  // Mine.\r
  "mcpServers": {\r
    "files": { "command": "node", "args": ["é.js", "--token", "hunter2hunter2"], "env": { "X": "Zq81-private" } },\r
    "remote": { "url": "https://mcp.example/mcp?key=s3cr3tvalue" }\r
  }\r
}\r
`;
const utf16 = Buffer.from(`\ufeff${CONFIG}`, 'utf16le');

let scratch;
beforeEach(() => {
  scratch = scratchFolder();
  vi.stubEnv('WIRELENS_HOME', scratch.path('home'));
  return () => vi.unstubAllEnvs();
});

it.each([
  ['UTF-8 with a mark', Buffer.from(`\ufeff${CONFIG}`)],
  ['UTF-16BE', Buffer.from(utf16).swap16()],
])('backs up %s, and unwraps it to the same bytes', async (_, bytes) => {
  const file = scratch.write('mcp.json', bytes);
  await wirelens('wrap', file, '--write');
  expect([bytes.equals(readFileSync(file)), bytes.equals(readFileSync(`${file}.wirelens-backup`))]).toEqual([
    false,
    true,
  ]);
  await wirelens('unwrap', file, '--write');
  expect(readFileSync(file)).toEqual(bytes);
});

it('wraps UTF-16LE once through a link, and unwraps it to the same bytes', async () => {
  const bytes = utf16;
  const [file, link] = [scratch.write('real.json', bytes), scratch.path('mcp.json')];
  chmodSync(file, 0o640);
  symlinkSync(file, link);
  const taken = scratch.write('real.json.wirelens-backup', 'not ours');

  const first = await wirelens('wrap', link, '--write', '--http');
  expect(first).toMatchObject({
    status: 0,
    stdout: '',
    stderr: expect.stringContaining('only while wirelens is running: remote'),
  });
  const wrapped = readFileSync(file);
  expect(wrapped).not.toEqual(bytes);
  expect([readFileSync(taken, 'utf8'), readFileSync(`${taken}-2`)]).toEqual(['not ours', bytes]);
  expect([file, `${taken}-2`].map((path) => statSync(path).mode & 0o777)).toEqual([0o640, 0o600]);
  expect(readFileSync(scratch.path('home/ports.json'), 'utf8')).not.toContain('s3cr3t');

  const files = readdirSync(scratch.folder);
  expect((await wirelens('wrap', link, '--write', '--http')).stderr).toContain('Nothing to change');
  expect([readFileSync(file), readdirSync(scratch.folder)]).toEqual([wrapped, files]);

  await wirelens('unwrap', link, '--write');
  expect([readFileSync(file), lstatSync(link).isSymbolicLink()]).toEqual([bytes, true]);
  expect([...readPorts().values()]).toMatchObject([{ server: 'https://mcp.example/mcp', configs: [] }]);
  await wirelens('wrap', link, '--write', '--http');
  expect([readFileSync(file), readdirSync(scratch.folder)]).toEqual([wrapped, files]);
});

/** Gives stdout and stderr the descriptors of these files, as a shell's `>` and `2>` would. */
function redirect(paths) {
  for (const [name, path] of Object.entries(paths)) {
    const [{ fd: own }, fd] = [process[name], openSync(path, 'a')];
    process[name].fd = fd;
    onTestFinished(() => ((process[name].fd = own), closeSync(fd)));
  }
}

it('masks secrets in what may be a log, unless it is told not to', async () => {
  const file = scratch.write('mcp.json', CONFIG.replace('"X":', '"API_KEY": "${env:KEY}", "X":'));
  const piped = await wirelens('wrap', file);
  expect(piped.stdout).toMatch(/Mine[^]*"tap".*"MASKED-1".*"\$\{env:KEY\}"/);
  expect(piped.stdout + piped.stderr).not.toMatch(/hunter2|Zq81|s3cr3t/);
  expect(piped.stderr).toContain('add --show-secrets');
  redirect({ stdout: scratch.path('log'), stderr: scratch.path('log') });
  expect(await wirelens('wrap', file)).toEqual(piped);
  expect((await wirelens('unwrap', file, '--show-secrets')).stdout).toBe(readFileSync(file, 'utf8'));
});

it('prints a working config into a file, which --config reads as the original', async () => {
  const file = scratch.write('mcp.json', CONFIG);
  redirect({ stdout: scratch.path('copy.json') });
  const { stdout, stderr } = await wirelens('wrap', file, '--http');
  expect(stderr).toContain('holds the config’s secrets');
  expect(stdout).toMatch(
    /"tap", "--name", "files".*"--", "node", "é.js".*\r\n.*"http:\/\/127.0.0.1:\d+\/mcp\?key=s3cr3tvalue"/,
  );
  expect(readFileSync(file, 'utf8')).toBe(CONFIG);

  const copy = scratch.write('copy.json', stdout);
  const serversOf = async (path) => (await ConfigFile.read(path)).servers([]);
  expect(await serversOf(copy)).toEqual(await serversOf(file));
  expect((await wirelens('unwrap', copy)).stdout).toBe(CONFIG);
});

it('shows a terminal only the lines that would change, masked, and stores nothing', async () => {
  const { isTTY } = process.stdout;
  process.stdout.isTTY = true;
  onTestFinished(() => void (process.stdout.isTTY = isTTY));
  const { stdout, stderr } = await wirelens('wrap', scratch.write('mcp.json', CONFIG), '--http');
  expect(stdout).toMatch(/^Line 4:\n- +"files".*\n-.*\n\+.*"--name", "files"/);
  expect(stdout + stderr).not.toMatch(/hunter2|Zq81|s3cr3t|Mine/);
  expect(readdirSync(scratch.folder)).toEqual(['mcp.json']);
});

it('keeps a backup out of a repository, and warns of committing the taps', async () => {
  mkdirSync(scratch.path('.git'));
  const { stderr } = await wirelens('wrap', scratch.write('.mcp.json', CONFIG), '--write');
  expect(stderr).toContain('before you commit');
  expect(readFileSync(scratch.path('home/backups/.mcp.json.wirelens-backup'), 'utf8')).toBe(CONFIG);
  expect(readdirSync(scratch.folder)).toEqual(['.git', '.mcp.json', 'home']);
});

it('refuses a broken config without quoting it, and leaves it alone', async () => {
  const file = scratch.write('mcp.json', CONFIG.replace('"hunter2hunter2"', 'hunter2'));
  const { status, stdout, stderr } = await wirelens('wrap', file, '--write');
  expect([status, stdout, readdirSync(scratch.folder)]).toEqual([2, '', ['mcp.json']]);
  expect(stderr).toMatch(/^(?!.*hunter2).*not valid JSON.*line 4/);
});

it('points at a copy of itself when it runs from npx’s cache', () => {
  mkdirSync(scratch.path('_npx/1a/dist/cli'), { recursive: true });
  scratch.write('_npx/1a/dist/cli/wirelens.js', 'the command');
  scratch.write('_npx/1a/dist/cli/main.js', 'its first chunk');
  const launcher = findLauncher(scratch.path('_npx/1a/dist'));
  launcher.install();
  expect(launcher.script).toContain(scratch.path('home'));
  expect(readFileSync(launcher.script, 'utf8')).toBe('the command');
});
