import { describe, expect, it } from 'vitest';
import { opened } from '../../../../e2e/fixtures/files';
import { startA2aAgent, startModernMcp, startSessionMcp, startSocketMcp } from '../../../../e2e/servers';
import { connected, serve, startEngine, tryMock } from '../../../../e2e/support/in-process/engine';
import { answering, json, modernMock, requestsFor } from '../../../../e2e/support/wire';
import { encodeUtf8 } from '../../framing/bytes';

const STAND_IN = 'MASKED-7****';
const REFUSAL = '“MASKED-7” stands in for a value that was masked';
const heard = (server) => JSON.stringify(server.received);

describe.each(Object.entries({ HTTP: startSessionMcp, WebSocket: startSocketMcp }))('over %s', (_, start) => {
  it('refuses a call, and makes no operation of it', async () => {
    const { run, engine } = await connected(start());
    await expect(run('add', { password: STAND_IN })).rejects.toThrow(REFUSAL);
    expect(engine.operations()).toEqual([]);
  });

  it('refuses a steer, and leaves the call running', async () => {
    const { run, until, engine, server } = await connected(start());
    const id = await run('slow', { steps: 600, stepMs: 20 });
    await until(id, { state: 'working' });
    expect(() => engine.steer(id, json({ note: STAND_IN }))).toThrow(REFUSAL);
    expect(engine.operations()).toMatchObject([{ state: 'working', actions: [] }]);
    expect(heard(server)).not.toContain('MASKED');
  });
});

it.each([
  ['body', () => ({ body: encodeUtf8(`{"password":"${STAND_IN}"}`) })],
  ['header', () => ({ headers: [['X-Key', STAND_IN]] })],
  ['address', ({ url }) => ({ url: `${url}?key=${STAND_IN}` })],
])('refuses a raw request with a stand-in in its %s', async (_, change) => {
  const { engine, connection, server } = await connected(startModernMcp());
  const template = await engine.rawTemplate(connection);
  await expect(engine.sendRaw(connection, { ...template, ...change(template) })).rejects.toThrow(REFUSAL);
  expect(heard(server)).not.toContain('MASKED');
});

it('refuses a message and an answer, and keeps the question open', async () => {
  const { message, until, engine, connection, server } = await connected(startA2aAgent());
  await expect(message(connection, `db = connect(password=${STAND_IN})`)).rejects.toThrow(REFUSAL);
  const id = await message(connection, 'ask');
  await until(id, { state: 'input-required' });
  expect(() => engine.approve(id, { type: 'text', text: STAND_IN })).toThrow(REFUSAL);
  engine.approve(id);
  await until(id, { state: 'completed' });
  expect(heard(server)).not.toContain('MASKED');
});

it('refuses to connect with one in a header, the address or the capabilities', async () => {
  const server = await serve(startModernMcp());
  const { engine } = startEngine();
  for (const attempt of [
    [server.url, [['Authorization', `Bearer ${STAND_IN}`]]],
    [`${server.url}?key=${STAND_IN}`],
    [server.url, [], { capabilities: `{"experimental":{"secret":"${STAND_IN}"}}` }],
  ])
    expect((await engine.connect(...attempt)).diagnosis.cause).toContain(REFUSAL);
  expect(server.received).toEqual([]);
});

it('holds back a request that Wirelens makes by itself, with a row that says why', async () => {
  const handlers = { 'tools/call': answering({ resultType: 'input_required', requestState: STAND_IN }) };
  const { call, until, notes, server, connection } = await tryMock(modernMock(handlers));
  await until(await call(connection.id, 'probe'), { state: 'unknown' });
  expect((await notes()).join()).toContain(REFUSAL);
  expect(requestsFor(server, 'tools/call')).toHaveLength(1);
});

it.each([
  ['wirelens', { keys: ['floor'] }, { floor: 7 }, 'floor":0'],
  ['har', { keys: ['Home'] }, { home: { country: 'NL' } }, 'country":"**'],
  ['wirelens', { values: ['737'] }, { check: 737 }, 'check":0'],
  ['wirelens', { values: ['737'] }, { 'gate no': 737 }, 'no":0'],
  ['wirelens', { values: ['737'] }, { größe: 737 }, 'e":0'],
  ['wirelens', { keys: ['größe'] }, { größe: 7 }, 'e":0'],
  ['wirelens', { values: ['737'] }, { list: [{ b: { c: 1 } }, 737] }, '1}},0'],
  ['wirelens', { values: ['Zq'] }, { note: 'ask Zq today' }, 'note":"ask ** today'],
])('refuses the short stand-in that a %s export wrote for %j', async (format, mask, values, standIn) => {
  const { run, until, engine, server } = await connected(startModernMcp());
  await until(await run('add', { a: 20, b: 22, ...values }), { state: 'completed' });
  const app = await opened(await new Response(await engine.exported({ format, mask })).text());
  const [{ text }] = (await app.engine.rows({ filter: 'method:tools/call' })).rows;
  const { connection } = await app.engine.connect(server.url);
  const send = (args) =>
    app.engine.request(connection.id, 'tools/call', JSON.stringify({ name: 'add', arguments: args }));

  await expect(send(JSON.parse(text).params.arguments)).rejects.toThrow(`“${standIn}” stands in`);
  await send({ a: 0, b: 0, ...values });
  await expect.poll(() => requestsFor(server, 'tools/call')).toHaveLength(2);
});

it('sends exactly that text once the user has allowed it, and no other stand-in', async () => {
  const { run, until, engine, connection, view, server } = await connected(startModernMcp());
  const values = { a: 1, b: 2, note: STAND_IN };
  await expect(run('add', values)).rejects.toThrow(REFUSAL);
  const [{ id, choices }] = view().notices;
  engine.choose(connection, id, choices[0].label);
  await until(await run('add', values), { state: 'completed' });
  expect(requestsFor(server, 'tools/call')[0].body.params.arguments).toEqual(values);
  await expect(run('add', { ...values, other: 'MASKED-71' })).rejects.toThrow('“MASKED-71”');
});

it('tells the page of its notice at once, and withdraws it when the true value is sent', async () => {
  const { run, engine, view } = await connected(startModernMcp());
  await expect.poll(() => view().isLoadingCatalog).toBe(false);
  const seen = await engine.nextChange(-1);
  await expect(run('add', { a: 1, b: 2, note: STAND_IN })).rejects.toThrow(REFUSAL);
  expect.soft(await engine.nextChange(-1)).toBeGreaterThan(seen);
  expect(view().notices).toHaveLength(1);
  await run('add', { a: 1, b: 2, note: 'true' });
  expect(view().notices).toEqual([]);
});

it('refuses the address of a snippet that was copied without its key', async () => {
  const server = await serve(startModernMcp());
  const { diagnosis } = await startEngine().engine.connect(`${server.url}?api_key=REDACTED`);
  expect(diagnosis?.cause).toContain('“REDACTED” stands in');
  expect(server.received).toEqual([]);
});
