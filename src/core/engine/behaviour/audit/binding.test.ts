import { describe, expect, it } from 'vitest';
import {
  GUARDS,
  isSignedIn,
  startA2aAgent,
  startA2aV03Agent,
  startModernMcp,
  startSessionMcp,
  startSocketMcp,
  startSseMcp,
} from '../../../../../e2e/servers';
import { audited, FIRST, fronted, SECOND, withTask } from '../../../../../e2e/support/in-process/audit';
import { serve } from '../../../../../e2e/support/in-process/engine';

const BOTH = { headers: FIRST, secondHeaders: SECOND };
const breaches = ({ levels }) => Object.keys(levels).filter((rule) => /credential$|bound|sign-in/.test(rule));

describe.each([
  ['Streamable HTTP', startSessionMcp],
  ['HTTP+SSE', startSseMcp],
])('a session on %s', (_, start) => {
  it.each([
    ['bound', 'yes', []],
    ['anyUser', 'no', ['session-not-bound']],
    ['atTheDoorAlone', 'no', ['session-without-credential', 'session-not-bound']],
  ])('guarded as %s is bound: %s', async (guard, answer, rules) => {
    const audit = await audited(await fronted(start(), { guard: GUARDS[guard]() }), BOTH);
    expect(audit.answers).toMatchObject({ 'sign-in': 'required', binding: answer });
    expect(breaches(audit)).toEqual(rules);
    for (const rule of rules) expect(audit.levels[rule]).toBe('error');
  });

  it.each([[{}], [BOTH]])('with no sign-in at all gets a note', async (options) => {
    const audit = await audited(await serve(start()), options);
    expect(breaches(audit)).toEqual(['no-sign-in']);
    expect(audit.levels['no-sign-in']).toBe('note');
    expect(audit.cell('Authentication')).toMatchObject({ answer: 'None', basis: 'inferred' });
  });

  it('with an optional sign-in must still be bound', async () => {
    const guard = (req) => req.headers.authorization !== undefined && !isSignedIn(req) && 401;
    const audit = await audited(await fronted(start(), { guard }), { headers: FIRST });
    expect(audit.answers['sign-in']).toBe('optional');
    expect(breaches(audit)).toEqual(['session-without-credential']);
  });

  it.each([
    ['none', [], 'Give a second user’s credential'],
    ['an invalid one', [['Authorization', 'Bearer expired']], 'The second credential itself got 401'],
  ])('is not called bound if the second credential is %s', async (_name, secondHeaders, reason) => {
    const audit = await audited(await fronted(start(), { guard: GUARDS.anyUser() }), {
      headers: FIRST,
      secondHeaders,
    });
    expect(audit.questions.find(({ topic }) => topic === 'binding')).toMatchObject({
      basis: 'not observable',
      reason: expect.stringContaining(reason),
    });
    expect(breaches(audit)).toEqual([]);
  });
});

it('notes a session id in a URL', async () => {
  expect((await audited(await serve(startSseMcp()))).levels['session-id-in-url']).toBe('note');
});

it('takes a token out of the query to ask without it, and keeps it out of the report', async () => {
  const { url } = await fronted(startSessionMcp(), {
    guard: (req) => !req.url.includes('token=letmein') && 401,
  });
  const audit = await audited({ url: `${url}?token=letmein` });
  expect(audit.answers['sign-in']).toBe('required');
  expect(breaches(audit)).toEqual([]);
  expect(JSON.stringify(audit.report)).not.toContain('letmein');
});

it('finds nothing to steal on a stateless server', async () => {
  const audit = await audited(await fronted(startModernMcp(), { guard: GUARDS.anyUser() }), BOTH);
  expect(audit.answers.binding).toBe('nothing to steal');
  expect(audit.cell('Authentication').answer).toBe('Per request');
});

it('refuses a second credential that is the first', async () => {
  await expect(
    audited(await serve(startSessionMcp()), { headers: FIRST, secondHeaders: FIRST }),
  ).rejects.toThrow('the same as the first');
});

describe('a WebSocket', () => {
  it.each([
    ['guarded', GUARDS.anyUser(), []],
    [
      'whose upgrade escapes the guard',
      (req) => !req.headers.upgrade && !isSignedIn(req) && 401,
      ['socket-without-credential'],
    ],
    ['with no sign-in', undefined, ['no-sign-in']],
  ])('%s', async (_, guard, rules) => {
    expect(breaches(await audited(await fronted(startSocketMcp(), { guard }), { headers: FIRST }))).toEqual(
      rules,
    );
  });

  it('of an agent that demands a credential', async () => {
    const agent = await serve(startA2aAgent({ bindings: ['WEBSOCKET'], socketToken: 'first-0123456789' }));
    const audit = await audited(agent, { headers: FIRST, before: withTask });
    expect(audit.answers['sign-in']).toBe('required');
    expect(audit.cell('Authentication').answer).toBe('Per connection');
    expect(breaches(audit)).toEqual([]);
  });
});

describe.each(['JSONRPC', 'HTTP+JSON'])('an A2A task over %s', (binding) => {
  it.each([
    ['kept for its owner', { guard: GUARDS.anyUser(), isPerUser: true }, 'yes', []],
    ['shown to any user', { guard: GUARDS.anyUser() }, 'no', ['task-not-bound']],
    [
      'shown to anyone, against the card',
      { socketToken: 'x' },
      'no',
      ['task-without-credential', 'task-not-bound'],
    ],
    ['on an agent with no sign-in', {}, 'no sign-in', ['no-sign-in']],
  ])('%s', async (_, options, answer, rules) => {
    const audit = await audited(await serve(startA2aAgent({ bindings: [binding], ...options })), {
      ...BOTH,
      before: withTask,
    });
    expect(audit.answers.binding).toBe(answer);
    expect(breaches(audit)).toEqual(rules);
  });
});

it('only ever reads tasks, and makes none to ask about', async () => {
  const agent = await serve(startA2aV03Agent());
  const { answers } = await audited(agent, BOTH);
  expect(answers.stateless).toBe('yes');
  const [onConnecting, ...probes] = agent.received.flatMap(({ body }) => body?.method ?? []);
  expect(onConnecting).toBe('agent/getAuthenticatedExtendedCard');
  expect(new Set(probes)).toEqual(new Set(['tasks/get']));
});
