/** `--save` for call and check. What needs a process of its own, such as a full disk, is in e2e/command and e2e/tap. */
import * as fs from 'node:fs';
import { expect, it } from 'vitest';
import { opened } from '../../../e2e/fixtures/files';
import { startSessionMcp } from '../../../e2e/servers';
import { ADD, SECRET_REPEATER, toolCall } from '../../../e2e/support/command-line';
import { scratchFolder, wirelens } from '../../../e2e/support/in-process/command';
import { serve } from '../../../e2e/support/in-process/engine';
import { checkedFile } from '../inputs/files';

const TOKEN = 'planted-4f9a2c71e8';
const OLD = fs.readFileSync(new URL('../../../e2e/fixtures/capture-v1.wirelens', import.meta.url), 'utf8');

const read = (path) => fs.readFileSync(path, 'utf8');
const modeOf = (path) => fs.statSync(path).mode & 0o777;

function oldCapture(scratch, name, mode) {
  fs.chmodSync(scratch.write(name, OLD), mode);
  return scratch.path(name);
}

it.each(['call.wirelens', 'call.wirelens.gz', 'call.har'])(
  'writes %s, masked, and it opens',
  async (name) => {
    const { url } = await serve(startSessionMcp({ token: TOKEN }));
    const path = scratchFolder().path(name);
    const header = `Authorization: Bearer ${TOKEN}`;
    expect((await wirelens('call', url, ...ADD, '--header', header, '--save', path)).status).toBe(0);
    expect(fs.readFileSync(path, 'latin1')).not.toContain(TOKEN);

    expect(await checkedFile(path)).toMatchObject({ name });
    const { engine } = await opened(fs.readFileSync(path));
    expect(engine.operations()).toMatchObject([{ output: expect.stringContaining('4044') }]);
    expect(await new Response(await engine.exported({ format: 'wirelens' })).text()).toContain(
      'Bearer MASKED-1',
    );
  },
);

it('keeps the capture of a failure too', async () => {
  const { url } = await serve(startSessionMcp({ token: TOKEN }));
  const path = scratchFolder().path('refused.wirelens');
  expect((await wirelens('call', url, ...ADD, '--save', path)).status).not.toBe(0);
  expect(read(path)).toContain('"status":401');
});

it.each([
  ['call', toolCall('probe')],
  ['check', []],
])('saves none of a config’s secrets for %s', async (command, words) => {
  const { path, write } = scratchFolder();
  const envFile = write('.env', 'UNLOCK=open-sesame\n');
  const shop = { ...SECRET_REPEATER, env: { SHOP_TOKEN: 'tangerine', NODE_ENV: 'production' }, envFile };
  const config = write('mcp.json', JSON.stringify({ mcpServers: { shop } }));
  await wirelens(command, 'shop', ...words, '--config', config, '--save', path('saved.wirelens'));
  const file = read(path('saved.wirelens'));
  expect(file).toMatch(/got MASKED-\d\* MASKED-\d\* MASKED-\d\*{3} production/);
  expect(file).not.toMatch(/pineapple|tangerine|sesame/);
});

it('leaves the file as it was when a run fails, and nothing beside it', async () => {
  const [{ url }, locked] = [await serve(startSessionMcp()), await serve(startSessionMcp({ token: TOKEN }))];
  const scratch = scratchFolder();
  const path = scratch.write('old.wirelens', OLD);
  for (const [args, status] of [
    [['call', locked.url, ...ADD], 2],
    [['call', url, 'no/such/method'], 1],
    [['check', scratch.path('missing.har')], 2],
    [['check', path], 2],
  ]) {
    const stderr = expect.stringMatching(/old.wirelens is (left as it was|the file to be checked)/);
    expect(await wirelens(...args, '--save', path)).toMatchObject({ status, stderr });
    expect([read(path), fs.readdirSync(scratch.folder)]).toEqual([OLD, ['old.wirelens']]);
  }
});

it('refuses a read-only file, one of another kind, or a missing folder, before anything is sent', async () => {
  const server = await serve(startSessionMcp());
  const scratch = scratchFolder();
  const [kept, notes] = [
    oldCapture(scratch, 'kept.wirelens', 0o444),
    scratch.write('notes.txt', 'Dear diary'),
  ];
  for (const [path, reason] of [
    [kept, 'it is read-only'],
    [notes, 'something other than a Wirelens capture'],
    [scratch.path('no/such/folder.har'), 'cannot be written'],
  ]) {
    const refusal = { status: 2, stderr: expect.stringContaining(reason) };
    expect(await wirelens('call', server.url, ...ADD, '--save', path)).toMatchObject(refusal);
    expect(await wirelens('tap', server.url, '--save', path)).toMatchObject(refusal);
  }
  expect([read(kept), read(notes), server.received]).toEqual([OLD, 'Dear diary', []]);
});

it('keeps modes and links, and makes a new file private', async () => {
  const { url } = await serve(startSessionMcp());
  const scratch = scratchFolder();
  const shared = oldCapture(scratch, 'shared.wirelens', 0o640);
  const twin = oldCapture(scratch, 'twin.wirelens', 0o644);
  const [link, hardLink, dangling, fresh] = ['link', 'hard', 'dangling', 'fresh'].map(scratch.path);
  fs.symlinkSync('shared.wirelens', link);
  fs.symlinkSync('fresh', dangling);
  fs.linkSync(twin, hardLink);
  for (const path of [link, hardLink, dangling])
    expect((await wirelens('call', url, ...ADD, '--save', path)).status).toBe(0);
  for (const path of [shared, twin, fresh]) expect(read(path)).toMatch(/4044[^]*"end","count":\d+\}\n$/);
  expect([link, dangling].map((path) => fs.readlinkSync(path))).toEqual(['shared.wirelens', 'fresh']);
  expect([shared, twin, fresh].map(modeOf)).toEqual([0o640, 0o644, 0o600]);
});
