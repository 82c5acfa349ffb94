import { describe, expect, it } from 'vitest';
import { opened } from '../../../../../e2e/fixtures/files';
import {
  GUARDS,
  startFront,
  startMock,
  startModernMcp,
  startSessionMcp,
  USERS,
} from '../../../../../e2e/servers';
import { audited, FIRST, SECOND } from '../../../../../e2e/support/in-process/audit';
import { connected, serve } from '../../../../../e2e/support/in-process/engine';
import {
  agentMock,
  answering,
  greeting,
  mcpMock,
  sendError,
  sendJson,
  textResult,
} from '../../../../../e2e/support/wire';
import { withoutMuted } from '../../../audit/report';
import { reportText } from '../../../formats/report/write';

/** A server that gives 401 to the methods that `isGuarded` picks, unless the first user asks. */
async function guarding(isGuarded) {
  const mock = mcpMock({ 'tools/call': answering(textResult('ok')) });
  const { url } = await serve(
    startMock((got, res) =>
      isGuarded(got.body?.method) && got.headers.authorization !== USERS.first
        ? res.writeHead(401).end()
        : mock(got, res),
    ),
  );
  return { url: `${url}/mcp` };
}

const calling =
  (state, ...call) =>
  async (app, connection) =>
    app.until(await app.call(connection, ...call), { state });
const topic = ({ questions }, name) => questions.find((question) => question.topic === name);

describe('the sign-in', () => {
  it.each([
    ['no credential', []],
    ['a credential', FIRST],
  ])('is required where only initialize is open, audited with %s', async (_, headers) => {
    const server = await guarding((method) => !/initialize|discover/.test(method));
    const audit = await audited(server, { headers });
    expect(topic(audit, 'sign-in')).toMatchObject({
      answer: 'required',
      basis: 'measured',
      reason: expect.stringContaining('tools/list got 401'),
    });
    expect(audit.answers.binding).not.toBe('no sign-in');
    expect(audit.levels['no-sign-in']).toBeUndefined();
    expect(audit.cell('Authentication').answer).toBe('Per request');
  });

  it('is known from a tool call that got 401 before the audit', async () => {
    const server = await guarding((method) => method === 'tools/call');
    const audit = await audited(server, { before: calling('failed', 'probe') });
    const { answer, reason, rows } = topic(audit, 'sign-in');
    expect([answer, reason]).toEqual(['for some requests', expect.stringContaining('tools/call got 401')]);
    expect(rows).toContain((await audit.shown('method:tools/call'))[0].row);
    expect(audit.levels['no-sign-in']).toBeUndefined();
    expect(audit.cell('Security surface').answer).not.toContain('no sign-in');
  });

  it('is known from one that gets 401 after it', async () => {
    const audit = await audited(await guarding((method) => method === 'tools/call'));
    await calling('failed', 'probe')(audit, audit.connection);
    const report = await audit.engine.report();
    expect(topic(report.servers[0], 'sign-in').answer).toBe('for some requests');
    expect(topic(report.servers[0], 'binding').basis).toBe('not observable');
  });

  it('is only inferred to be absent until a tool has run without one', async () => {
    const server = await serve(startModernMcp());
    const listed = await audited(server);
    expect([topic(listed, 'sign-in'), topic(listed, 'binding')]).toMatchObject([
      { answer: 'none', basis: 'inferred' },
      { answer: 'no sign-in', basis: 'inferred' },
    ]);
    const called = await audited(server, { before: calling('completed', 'add', { a: 1, b: 2 }) });
    expect(called.cell('Authentication')).toMatchObject({ answer: 'None', basis: 'measured' });
  });

  it('is not measured by a call that had a key in its address', async () => {
    const { url } = await guarding(() => false);
    const audit = await audited(
      { url: `${url}?api_key=4f9a2c71e8` },
      { before: calling('completed', 'probe') },
    );
    expect(topic(audit, 'sign-in')).toMatchObject({ answer: 'none', basis: 'inferred' });
  });
});

describe('the audit claims no more than it probed', () => {
  it('of a server whose calls have become tasks', async () => {
    const replicas = [(await serve(startModernMcp())).url];
    const audit = await audited(await serve(startFront({ replicas, guard: GUARDS.anyUser() })), {
      headers: FIRST,
      before: calling('completed', 'job', { steps: 0, ask: false }),
    });
    expect(audit.routing).toMatchObject({ answer: 'needs sticky routing', basis: 'inferred' });
    expect(topic(audit, 'binding').basis).toBe('not observable');
    expect(audit.cell('Server state').answer).toContain('Tasks');
  });

  it('of a server that refuses the question however it is asked', async () => {
    const initialize = ({ body }, res) =>
      sendJson(res, { jsonrpc: '2.0', id: body.id, result: greeting() }, 200, {
        'mcp-session-id': crypto.randomUUID(),
      });
    const refuse = (got, res) => sendError(res, got, -32602, 'A cursor is required', 400);
    const { url } = await serve(startMock(mcpMock({ initialize, 'tools/list': refuse })));
    const audit = await audited({ url: `${url}/mcp` });
    expect(audit.answers.stateless).toBe('not observable');
    expect(audit.routing.basis).not.toBe('measured');
    expect(topic(audit, 'session-ids')).toMatchObject({ answer: 'yes', basis: 'inferred' });
  });

  it('of an agent that cannot read tasks', async () => {
    const GetTask = (got, res) => sendError(res, got, -32601, 'Method not found');
    const audit = await audited(await serve(startMock(agentMock({ GetTask }))));
    expect(audit.answers.stateless).toBe('not observable');
    expect(audit.routing.basis).not.toBe('measured');
  });
});

describe('the latest audit counts', () => {
  const BOUND = 'audit-session-not-bound';
  const rulesIn = (engine) => engine.findings().map(({ rule }) => rule);

  /** An audited server whose sessions any user may use, until `fix` is called. */
  async function faulty() {
    let guard = GUARDS.anyUser();
    const replicas = [(await serve(startSessionMcp())).url];
    const app = await connected(startFront({ replicas, guard: (req) => guard(req) }), { headers: FIRST });
    const audit = (connection = app.connection) => app.engine.audit(connection, { secondHeaders: SECOND });
    await audit();
    expect(rulesIn(app.engine)).toContain(BOUND);
    return { ...app, audit, fix: () => (guard = GUARDS.bound()) };
  }

  it('in the findings, the rows, the report and a saved capture', async () => {
    const { engine, audit, fix, rows, shown } = await faulty();
    await audit();
    expect(engine.findings().find(({ rule }) => rule === BOUND).count).toBe(1);
    fix();
    await audit();
    expect(rulesIn(engine)).not.toContain(BOUND);
    expect(await rows(`rule:${BOUND}`)).toEqual([]);
    expect((await shown()).flatMap(({ findings }) => findings)).toHaveLength(engine.findings().length);
    expect((await engine.report()).findings.map(({ rule }) => rule)).not.toContain(BOUND);
    const file = await new Response(await engine.exported({ format: 'wirelens' })).text();
    expect(rulesIn((await opened(file)).engine)).toEqual(rulesIn(engine));
  });

  it('after the user has connected again', async () => {
    const { engine, connection, audit, fix, connect, server } = await faulty();
    await engine.disconnect(connection);
    fix();
    await audit(await connect(server.url, FIRST));
    expect(rulesIn(engine)).not.toContain(BOUND);
    for (const report of (await engine.report()).servers) expect(topic(report, 'binding').answer).toBe('yes');
  });

  it('unless it was stopped, and then it adds nothing', async () => {
    const { engine, connection, audit, capture } = await faulty();
    const before = engine.findings();
    capture.subscribe(({ probe }) => probe === 'from a foreign Origin' && engine.stopAudit(connection));
    await audit();
    expect(engine.findings()).toEqual(before);
  });

  it('and a report in each format says what is muted', async () => {
    const { engine } = await faulty();
    const report = withoutMuted(await engine.report(), [BOUND, 'audit-foreign-origin']);
    for (const [format, expected] of Object.entries({
      text: /Findings: 0 errors, .* \(muted: 2 errors\)[^]*muted audit-session-not-bound\n {2}Hides 1 error/,
      markdown: /\(muted: 2 errors\)[^]*\*\*muted audit-session-not-bound\*\* Hides 1 error/,
      json: /"muted": \[\s*\{\s*"rule": "audit-session-not-bound",\s*"findings": \[\s*\{/,
      junit: /name="audit-session-not-bound \(muted\)"><skipped message="Hides 1 error/,
    })) {
      const text = reportText(report, format);
      expect(text, format).toMatch(expected);
      expect(text, format).not.toContain('No finding is an error');
    }
  });
});
