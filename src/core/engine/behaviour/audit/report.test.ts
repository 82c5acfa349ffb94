import { expect, it } from 'vitest';
import { opened } from '../../../../../e2e/fixtures/files';
import {
  GUARDS,
  startEverything,
  startModernMcp,
  startSessionMcp,
  startSseMcp,
  stdioMcp,
  USERS,
} from '../../../../../e2e/servers';
import { audited, FIRST, fronted, SECOND } from '../../../../../e2e/support/in-process/audit';
import { connected, connectedToProcess, serve } from '../../../../../e2e/support/in-process/engine';
import { json, requestsBy, requestsFor } from '../../../../../e2e/support/wire';

const obstacles = ({ migration }) => migration.map(({ id }) => id);
const exported = async (engine, format) => new Response(await engine.exported({ format })).text();

it('lists its probes without sending any, calls no tool, and ends its own sessions alone', async () => {
  const { engine, connection, server, run, until, shown } = await connected(startSessionMcp(), {
    headers: FIRST,
  });
  await until(await run('add', { a: 1, b: 2 }), { state: 'completed' });
  const [sent, findings] = [server.received.length, engine.findings()];
  expect((await engine.auditPlan(connection, { secondHeaders: SECOND })).length).toBeGreaterThan(8);
  expect(server.received).toHaveLength(sent);

  await engine.audit(connection, { secondHeaders: SECOND });
  const probes = server.received.slice(sent);
  expect(new Set(probes.map(({ body, httpMethod }) => body?.method ?? httpMethod))).toEqual(
    new Set(['initialize', 'notifications/initialized', 'tools/list', 'server/discover', 'DELETE']),
  );
  expect(requestsBy(server, 'DELETE')).toHaveLength(requestsFor(server, 'initialize').length - 1);
  const rows = (await shown('kind:request')).filter(({ summary }) => summary.startsWith('audit: '));
  const notifications = probes.filter(({ body }) => body?.method === 'notifications/initialized');
  // The server does not note the preflight.
  expect(rows).toHaveLength(probes.length - notifications.length + 1);

  expect(engine.findings().filter(({ rule }) => !rule.startsWith('audit-'))).toEqual(findings);
  expect(engine.connections()).toHaveLength(1);
  await until(await run('add', { a: 1, b: 2 }), { state: 'completed' });
});

it('can be stopped, and then has no report and leaves no session', async () => {
  const { engine, connection, server } = await connected(startSessionMcp());
  const running = engine.audit(connection);
  for (let seen = -1; (await engine.rows({ filter: 'wirelens-audit' })).total === 0;)
    seen = await engine.nextChange(seen);
  engine.stopAudit(connection);
  await running;
  expect((await engine.report()).servers[0].isAudited).toBe(false);
  expect(requestsBy(server, 'DELETE')).toHaveLength(1);
});

it('links every measured cell to rows, and marks the rest', async () => {
  const { transports, cell, engine } = await audited(await serve(startSessionMcp({ resumable: true })), {
    before: ({ engine: early }, id) => early.wholeCatalog(id),
  });
  expect(transports).toHaveLength(12);
  for (const { endpoint } of transports.filter(({ endpoint: { basis } }) => basis === 'measured')) {
    expect(endpoint.rows.length).toBeGreaterThan(0);
    expect(Math.max(...endpoint.rows)).toBeLessThan(engine.totals().rows);
  }
  expect(['Server state', 'Resumability', 'Best for'].map(cell)).toMatchObject([
    { answer: 'Sessions', basis: 'measured' },
    { answer: 'Its events have ids to resume from', basis: 'measured' },
    { basis: 'inferred' },
  ]);
});

it('a capture file gives the same report without the credentials, and a HAR accuses no probe', async () => {
  const front = await fronted(startSessionMcp(), { guard: GUARDS.anyUser() });
  const { engine } = await audited(front, { headers: FIRST, secondHeaders: SECOND });
  const [file, report] = await Promise.all([exported(engine, 'wirelens'), engine.report()]);
  expect(report.findings.map(({ rule }) => rule)).toContain('audit-session-not-bound');
  expect(await (await opened(file)).engine.report()).toEqual(report);
  for (const token of Object.values(USERS)) expect(file).not.toContain(token);
  expect(
    (await opened(await exported(engine, 'har'))).engine.findings().filter(({ side }) => side === 'client'),
  ).toEqual([]);
});

it('has nothing to migrate for a server of 2026, even if it was pinned to 2025', async () => {
  const server = await serve(startModernMcp());
  expect((await audited(server)).migration).toEqual([]);
  expect((await audited(server, { pins: { version: '2025-11-25' } })).migration).toEqual([]);
});

it('lists what server-everything would have to change', async () => {
  const audit = await audited(await serve(startEverything()), {
    before: ({ engine }, id) => engine.wholeCatalog(id),
  });
  expect(obstacles(audit)).toEqual(
    expect.arrayContaining(['handshake', 'sessions', 'subscriptions', 'resumption', 'core-tasks', 'logging']),
  );
  expect(audit.migration.find(({ id }) => id === 'logging').earliestRemoval).toContain('2027-07-28');
}, 30_000);

it('takes the date for HTTP+SSE from the registry', async () => {
  const { migration } = await audited(await serve(startSseMcp()));
  expect(migration[0]).toMatchObject({
    id: 'http-sse',
    earliestRemoval: expect.stringMatching(/^Three months after SEP-2596/),
  });
});

it('probes no process, and knows of its questions only once it has asked one', async () => {
  const { engine, connection, run, until } = await connectedToProcess(stdioMcp());
  const asking = async () =>
    (await engine.report()).servers[0].migration.find(({ id }) => id === 'server-requests');
  expect(await engine.auditPlan(connection)).toEqual([]);
  expect(await asking()).toMatchObject({ basis: 'not observable' });
  const id = await run('confirm');
  await until(id, { state: 'input-required' });
  engine.approve(id, json({ value: 'go' }));
  expect(await asking()).toMatchObject({ basis: 'measured', rows: [expect.any(Number)] });
  expect(obstacles((await engine.report()).servers[0])).not.toContain('sessions');
}, 30_000);
