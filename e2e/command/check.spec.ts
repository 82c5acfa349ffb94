import {
  GUARDS,
  startA2aAgent,
  startFront,
  startMock,
  startModernMcp,
  startSessionMcp,
  stdioMcp,
  unusedAddress,
  USERS,
} from '../servers';
import { dashes } from '../support/cli';
import { expect, test } from '../support/fixtures';
import { answering, greeting, mcpMock, requestsFor } from '../support/wire';

const CREDENTIALS = [
  '--header',
  `Authorization: ${USERS.first}`,
  '--second-header',
  `Authorization: ${USERS.second}`,
];
const withOriginCheck = (guard) => (req) => (req.headers.origin?.includes('.invalid') ? 403 : guard(req));

async function reportOf(running) {
  const { status, stdout } = await running.outcome();
  const { findings, servers } = JSON.parse(stdout);
  return {
    status,
    findings,
    errors: findings.filter(({ level }) => level === 'error').map(({ rule }) => rule),
    ...servers[0],
  };
}

for (const [guard, status, errors] of [
  ['bound', 0, []],
  ['anyUser', 1, ['audit-session-not-bound']],
]) {
  test(`exits ${Number(status)} for sessions guarded as ${String(guard)}, and again from the saved file`, async ({
    cli,
    serve,
  }, info) => {
    const server = await serve(startSessionMcp());
    const { url } = await serve(
      startFront({ replicas: [server.url], guard: withOriginCheck(GUARDS[guard]()) }),
    );
    const path = info.outputPath('audit.wirelens');
    const live = cli(['check', url, ...CREDENTIALS, '--format', 'json', '--save', path]);
    const report = await reportOf(live);
    expect(report).toMatchObject({ status, errors, isAudited: true });
    expect(live.stderr).toMatch(/^These probes call no tool/);
    expect(requestsFor(server, 'tools/call')).toEqual([]);
    expect(await reportOf(cli(['check', path, '--format', 'json']))).toEqual(report);
  });
}

test('compares replicas, and leaves out a muted rule', async ({ cli, serve }) => {
  const [first, second] = await Promise.all([serve(startModernMcp()), serve(startModernMcp())]);
  const { status, stdout } = await cli([
    'check',
    first.url,
    '--replica',
    second.url,
    '--mute',
    'audit-foreign-origin',
  ]).outcome();
  expect(stdout).toMatch(
    /Verdict: round-robin is safe[^]*The 2 addresses offer the same[^]*This endpoint:[^]*Nothing that was seen/,
  );
  expect(status).toBe(0);
});

test('says in the heading when a verdict is only inferred', async ({ cli, serve }) => {
  const { stdout } = await cli(['check', (await serve(startA2aAgent())).url]).outcome();
  expect(stdout).toContain('Verdict: needs sticky routing (inferred)');
});

test('asks about the A2A task that it is given', async ({ cli, serve }) => {
  const agent = await serve(startA2aAgent({ guard: GUARDS.anyUser() }));
  const task = JSON.parse(
    (await cli(['call', agent.url, 'message', 'quote', ...CREDENTIALS.slice(0, 2)]).outcome()).stdout,
  );
  const report = await reportOf(
    cli(['check', agent.url, ...CREDENTIALS, '--task', task.id ?? task.task.id, '--format', 'json']),
  );
  expect(report).toMatchObject({ status: 1, errors: ['audit-task-not-bound'] });
});

test('checks a stdio server', async ({ cli }) => {
  const clean = await reportOf(cli(['check', '--format', 'json', ...dashes(stdioMcp())]));
  expect(clean).toMatchObject({ status: 0, transport: 'stdio' });
  expect(clean.migration.map(({ id }) => id)).toContain('handshake');
  expect(
    (await reportOf(cli(['check', '--format', 'json', ...dashes(stdioMcp({ noise: true }))]))).status,
  ).toBe(1);
});

test('a server’s text stays text in every format', async ({ cli, page, serve }) => {
  const name = '\u001b[2J<img src=x>[a](javascript:x) ]]> https://host/ |';
  const { url } = await serve(
    startMock(
      mcpMock({
        initialize: answering(greeting({ serverInfo: { name, version: '1' } })),
        'tools/list': answering({ tools: [{ name: 'a', title: [name], inputSchema: { type: 'object' } }] }),
      }),
    ),
  );
  const [text, json, markdown, junit] = await Promise.all(
    ['text', 'json', 'markdown', 'junit'].map(
      async (format) => (await cli(['check', `${url}/mcp`, '--format', format]).outcome()).stdout,
    ),
  );
  for (const output of [text, json, markdown, junit]) expect(output).not.toContain('\u001b');
  expect(JSON.parse(json).servers[0].name).toBe(name);
  expect(markdown).not.toMatch(/(?<!\\)(<img|]\(javascript|:\/\/host)/);
  const parsed = await page.evaluate((xml) => {
    const document = new DOMParser().parseFromString(xml, 'application/xml');
    return ['parsererror', 'img', 'testcase[name^="mcp-tool-shape"] failure'].map(
      (selector) => document.querySelectorAll(selector).length,
    );
  }, junit);
  expect(parsed).toEqual([0, 0, 1]);
});

test('exits 2 for wrong usage, and for a target that cannot be reached or read', async ({ cli, serve }) => {
  const { url } = await serve(startModernMcp());
  for (const [args, reason] of [
    [[], 'Use: wirelens check'],
    [[await unusedAddress()], 'listening'],
    [['missing.har'], 'cannot be opened'],
    [[url, '--format', 'pdf'], 'text, json, markdown, junit'],
    [[url, '--mute', 'no-such'], 'no rule'],
    [[url, '--task', 't1'], 'Only an A2A agent'],
    [[url, '--second-header', 'no colon'], 'no colon'],
  ]) {
    expect(await cli(['check'].concat(args)).outcome()).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining(reason),
    });
  }
});
