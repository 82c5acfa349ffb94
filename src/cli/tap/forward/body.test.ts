/** HTTP bodies under rules and under the destructive gate. */
import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { startMock } from '../../../../e2e/servers/http/mock';
import { tapped } from '../../../../e2e/support/tap/http-tap';
import { rulesOf } from '../../../../e2e/support/tap/rules';
import { BODY_ROOM } from './body-room';
import { READ_LIMITS } from './flow';

const call = (id, name) => JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params: { name } });
const answer = (id, result) => ({ jsonrpc: '2.0', id, result });
const TOOLS = [
  { name: 'read', annotations: { readOnlyHint: true } },
  { name: 'append', annotations: { destructiveHint: false } },
  { name: 'wipe', annotations: { destructiveHint: true } },
  { name: 'plain' },
  { name: 'twice', annotations: { readOnlyHint: 'true' } },
  { name: 'twice', annotations: { readOnlyHint: true } },
];

function respond({ body }, res) {
  const answerTo = ({ id, method, params }) =>
    answer(id, method === 'tools/list' ? { tools: TOOLS } : params?.name);
  res.end(JSON.stringify(Array.isArray(body) ? body.map(answerTo) : answerTo(body ?? {})));
}

async function start(faults, handler = respond) {
  const server = await startMock(handler);
  const tap = await tapped(server, faults);
  const begin = (options) => request(tap.url, { method: 'POST', ...options }).on('error', () => {});
  async function post(body, options) {
    const [response] = await once(begin(options).end(body), 'response');
    return { status: response.statusCode, headers: response.headers, body: await text(response) };
  }
  return { server, tap, begin, post, ...rulesOf(tap) };
}

describe.each(['out', 'in'])('a body that goes %s', (dir) => {
  const body = call(1, 'edit');
  it.each([
    ['counted', { 'content-length': body.length }, body],
    ['chunked', { 'transfer-encoding': 'chunked' }, body],
    ['gzipped', { 'content-encoding': 'gzip' }, gzipSync(body)],
  ])('is changed with a head that fits it: %s', async (_form, headers, sent) => {
    const { add, post, release } = await start([], ({ text: said }, res) =>
      dir === 'out' ? res.end(said) : res.writeHead(200, headers).end(sent),
    );
    await add(`dir:${dir}`, 'hold');
    const posted = post(sent, { headers });
    await release({ text: call(1, 'édited') });
    expect(await posted).toMatchObject({ body: call(1, 'édited') });
    expect((await posted).headers['content-encoding']).toBeUndefined();
  });
});

it.each([
  ['forward', 'wipe', ['wipe']],
  [{ text: call(1, 'edited') }, 'edited', ['edited']],
  [{ reply: '{"result":"replied"}' }, 'replied', []],
])('holds a request that expects to be told to continue, and follows %j', async (how, result, received) => {
  const names = [];
  const { add, begin, release } = await start(
    [],
    (got, res) => (names.push(got.body?.params.name), respond(got, res)),
  );
  await add('tool:wipe dir:out', 'hold');
  let continues = 0;
  const outgoing = begin({ headers: { expect: '100-continue' } }).on(
    'continue',
    () => ++continues && outgoing.end(call(1, 'wipe')),
  );
  const responding = once(outgoing, 'response');
  await release(how);
  const [response] = await responding;
  expect([JSON.parse(await text(response)), continues, names]).toEqual([answer(1, result), 1, received]);
});

it('keeps a request held when the server closes the idle connection', async () => {
  let socket;
  const { add, post, held, release } = await start(
    [],
    (received, res) => ((socket = res.socket), respond(received, res)),
  );
  const agent = new Agent({ keepAlive: true, maxSockets: 1 });
  onTestFinished(() => agent.destroy());
  await post(call(1, 'read'), { agent });
  await add('dir:out', 'hold');
  const posted = post(call(2, 'read'), { agent });
  await held();
  await once(socket.end(), 'close');
  await release('forward');
  expect(JSON.parse((await posted).body)).toEqual(answer(2, 'read'));
});

it('keeps what is held without a hub, and never forwards it once its client has gone', async () => {
  const { add, begin, held, post, server, tap } = await start();
  await add('tool:wipe', 'hold');
  tap.interceptor.hub = undefined;
  const outgoing = begin().end(call(1, 'wipe'));
  const [{ id }] = await held();
  outgoing.destroy();
  await held(0);
  await expect(tap.interceptor.release(id, 'forward')).rejects.toThrow('no longer held');
  await post(call(2, 'read'));
  expect(server.received.map(({ body }) => body.id)).toEqual([2]);
});

it('decides on each message of a batch, and gives the client one list of answers', async () => {
  const { add, post, release, server } = await start(['tool:plain => error -32000']);
  await add('tool:wipe dir:out', 'hold');
  const posted = post(`[${call(1, 'read')}, ${call(2, 'wipe')}, ${call(3, 'plain')}]`);
  await release({ reply: '{"result": 9007199254740993}' });
  const { body } = await posted;
  expect(server.received.map((received) => received.text)).toEqual([`[${call(1, 'read')}]`]);
  expect(JSON.parse(body)).toMatchObject([answer(1, 'read'), { id: 2 }, { id: 3, error: { code: -32000 } }]);
  expect(body).toContain('9007199254740993');
});

it('fails as many times as --fault says, and a plain request only if it is named', async () => {
  const { post } = await start([
    'tool:read => status 503 2 times',
    'method:GET => status 429 once',
    'dir:in => duplicate once',
  ]);
  const statuses = [];
  for (const id of [1, 2]) statuses.push((await post(call(id, 'read'))).status);
  for (const method of ['DELETE', 'GET', 'GET']) statuses.push((await post(undefined, { method })).status);
  expect(statuses).toEqual([503, 503, 200, 429, 200]);
  expect((await post(call(3, 'read'))).body).toBe(`data: ${JSON.stringify(answer(3, 'read'))}\n\n`.repeat(2));
});

describe('the destructive gate', () => {
  async function gated() {
    const started = await start();
    await started.post('{"jsonrpc":"2.0","id":0,"method":"tools/list"}');
    await started.hub.holdDestructiveTools(true);
    return started;
  }

  it('trusts no hint between a change of the tools and their next listing', async () => {
    const changed = 'data: {"jsonrpc":"2.0","method":"notifications/tools/list_changed"}\n\n';
    const { post, hub, held, release } = await start([], (received, res) =>
      received.httpMethod === 'GET'
        ? res.writeHead(200, { 'content-type': 'text/event-stream' }).write(changed, () => res.end())
        : respond(received, res),
    );
    const list = () => post('{"jsonrpc":"2.0","id":0,"method":"tools/list"}');
    await list();
    await post(undefined, { method: 'GET' });
    await hub.holdDestructiveTools(true);
    const waiting = post(call(1, 'read'));
    expect(await held()).toMatchObject([
      { reason: expect.stringContaining('since the server changed its tools') },
    ]);
    await release('forward');
    await waiting;
    await list();
    expect((await post(call(2, 'read'))).body).toContain('read');
  });

  it('holds whatever a server could take for a call of a tool that is not known to be safe', async () => {
    const { post, held, release, server, add } = await gated();
    await add('tool:plain dir:out', 'delay 1');
    for (const name of ['read', 'append']) expect((await post(call(1, name))).body).toContain(name);
    const wipe = call(1, 'wipe');
    for (const [body, reason, headers] of [
      [wipe, 'wipe is marked as destructive'],
      [call(1, 'plain'), 'plain is not marked'],
      [call(1, 'twice'), 'twice is not marked'],
      [call(1, 'READ'), 'in no listing'],
      [wipe.replace('tools/call', String.raw`tools\/c\u0061ll`), 'wipe is'],
      [wipe.replace('"id":1,', ''), 'wipe is'],
      [wipe.replace('"id":1', '"id":1,"result":{}'), 'wipe is'],
      [`[${wipe}]`, 'wipe is'],
      [`[[${wipe}]]`, 'not a batch'],
      [`\ufeff${wipe}`, 'wipe is'],
      [gzipSync(wipe), 'wipe is', { 'content-encoding': 'gzip' }],
      [wipe, 'wipe is', { 'content-type': 'text/event-stream' }],
      [wipe.replace('"wipe"', '"wipe","name":"read"'), 'repeats a member'],
      [wipe.replace('"name":"wipe"', '"name":"read","Name":"wipe"'), 'repeats a member'],
      [wipe.replace('"params"', '"method":"ping","params"'), 'repeats a member'],
      [wipe.replace('"method"', '"METHOD"'), 'wipe is'],
      [wipe.replace('"wipe"', '"wipe","n":NaN'), 'not JSON'],
      [Buffer.from(wipe, 'utf16le'), 'not JSON'],
      [
        wipe.replace('call', '+AGM-all'),
        'not in UTF-8',
        { 'content-type': 'application/json; charset=utf-7' },
      ],
    ]) {
      const posted = post(body, { headers });
      posted.catch(() => {});
      expect((await held())[0].reason).toContain(reason);
      await release('drop');
    }
    expect(server.received).toHaveLength(3);
  });

  it('refuses a body that it cannot read', async () => {
    const { post, server } = await gated();
    const { acted } = READ_LIMITS;
    READ_LIMITS.acted = 1000;
    onTestFinished(() => void (READ_LIMITS.acted = acted));
    const large = call(1, 'wipe') + ' '.repeat(2000);
    for (const [body, headers] of [
      [large],
      [gzipSync(large), { 'content-encoding': 'gzip' }],
      [call(1, 'wipe'), { 'content-encoding': 'compress' }],
      [gzipSync(call(1, 'wipe')), { 'transfer-encoding': 'gzip, chunked' }],
    ])
      expect(await post(body, { headers })).toMatchObject({
        status: 400,
        body: expect.stringContaining('destructive'),
      });
    expect(server.received).toHaveLength(1);
  });
});

it('reads no more large bodies while those that are held fill their room, and loses none', async () => {
  const usual = { ...BODY_ROOM };
  onTestFinished(() => void Object.assign(BODY_ROOM, usual));
  Object.assign(BODY_ROOM, { total: 150_000, small: 1000 });
  const { add, post, tap } = await start();
  await add('tool:wipe dir:out', 'hold');
  const heldCount = () => tap.interceptor.held.length;
  const large = (id) => post(call(id, 'wipe').replace('{', `{${' '.repeat(100_000)}`));
  const posted = [large(1), large(2)];
  await expect.poll(heldCount).toBe(2);
  posted.push(large(3));
  const note = vi.spyOn(tap.log, 'note');
  await expect
    .poll(() => note.mock.calls)
    .toEqual([['a message waits', expect.stringContaining('150.0 kB')]]);
  expect((await post(call(4, 'read'))).body).toContain('"read"');
  expect(heldCount()).toBe(2);
  for (let left = 3; left > 0; left--) {
    await expect.poll(heldCount).toBe(Math.min(left, 2));
    await tap.interceptor.release(tap.interceptor.held[0].id, 'forward');
  }
  expect((await Promise.all(posted)).map(({ body }) => JSON.parse(body).id)).toEqual([1, 2, 3]);
});
