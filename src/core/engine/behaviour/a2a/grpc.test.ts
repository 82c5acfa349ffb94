import { constants } from 'node:http2';
import { gzip } from 'pako';
import { describe, expect, it, onTestFinished } from 'vitest';
import { startA2aAgent } from '../../../../../e2e/servers/a2a/agent';
import { answers, startGrpcMock } from '../../../../../e2e/servers/a2a/grpc-mock';
import { GRPC_TARGETS } from '../../../../../e2e/servers/a2a/targets';
import { makeCertificates } from '../../../../../e2e/servers/http/certificates';
import { connectTo, snapshot } from '../../../../../e2e/support/in-process/a2a';
import { serve, startEngine } from '../../../../../e2e/support/in-process/engine';
import { Dialer } from '../../../../cli/network/dial/dialer';
import { nodeNetwork } from '../../../../cli/network/node-network';
import { GRPC } from '../../../a2a/bindings/grpc';
import { VERBS } from '../../../a2a/methods';
import { readRecording } from '../../../formats/read-recording';
import { withPrefix } from '../../../grpc/messages';
import { messageBytes } from '../../../model/exchanges/grpc-frames';

const containing = (text) => expect.stringContaining(text);
const lines = async ({ shown }) => (await shown()).map(({ label, summary }) => `${label} ${summary}`);
const rulesOf = ({ engine }) => engine.findings().map(({ rule }) => rule);

describe.each(GRPC_TARGETS)('A2A $name', ({ start, version }) => {
  it('streams, blocks, polls, approves, steers, subscribes and cancels, and breaks no rule', async () => {
    const app = await connectTo(start());
    const { engine, connection, send, until, soon, rows } = app;
    for (const mode of ['stream', 'block', 'poll'])
      await soon(await send('slow 2 5', { mode }), { state: 'completed', output: 'chunk 1\nchunk 2\n' });
    const asked = await send('ask');
    await until(asked, { state: 'input-required' });
    engine.approve(asked);
    await until(asked, { state: 'completed', output: containing('approved: yes') });

    const slow = await send('slow');
    await until(slow, { state: 'working' });
    const id = JSON.stringify({ id: engine.card(slow).taskId });
    const watching = await engine.request(connection, VERBS.subscribe[version], id);
    await until(watching, { state: 'working' });
    engine.steer(slow, { type: 'text', text: 'faster' });
    await until(slow, { actions: [{ kind: 'steer', outcome: 'delivered' }] });
    engine.cancel(slow);
    await until(slow, { state: 'canceled' });
    await until(watching, { state: 'canceled' });
    expect([await rows('is:error'), rulesOf(app)]).toEqual([[], []]);
    // Only ProtoJSON has these words.
    expect(await rows('TASK_STATE_INPUT_REQUIRED kind:event')).toHaveLength(1);
  });

  it('sends headers as metadata, has the other methods, and shows a status as an error', async () => {
    const app = await connectTo(start(), { headers: [['Authorization', 'Bearer test-token']] });
    const { engine, connection, send, until, ask, server, shown } = app;
    expect(engine.catalog(connection).skills.map(({ name }) => name)).toContain('members-only');
    expect(server.grpc.calls[0].metadata.get('a2a-version')).toEqual(version === '1.0' ? ['1.0'] : []);
    const asked = await send('ask');
    await until(asked, { state: 'input-required' });
    const { taskId } = engine.card(asked);
    const hook = { id: 'p', url: 'http://127.0.0.1:9/hook' };
    const isCurrent = version === '1.0';
    await ask(
      VERBS.setPush[version],
      isCurrent ? { taskId, ...hook } : { taskId, pushNotificationConfig: hook },
    );
    const named = isCurrent ? { taskId, id: 'p' } : { id: taskId, pushNotificationConfigId: 'p' };
    expect(JSON.stringify(await ask(VERBS.getPush[version], named))).toContain(hook.url);
    await ask(VERBS.deletePush[version], named);
    expect(await ask(VERBS.listPush[version], isCurrent ? { taskId } : { id: taskId })).toEqual({});
    if (isCurrent) expect(await ask('ListTasks')).toMatchObject({ tasks: [{ id: taskId }] });

    const missing = await engine.request(connection, VERBS.get[version], '{"id":"gone"}');
    await until(missing, { state: 'failed', output: 'Task not found: gone (NOT_FOUND)' });
    const [{ row }] = await shown('is:error');
    const { details } = JSON.parse((await engine.payload(row)).text);
    expect(details.map(({ reason }) => reason)).toEqual(isCurrent ? ['TASK_NOT_FOUND'] : []);
    expect((await engine.rowContext(row)).exchange.grpcStatus).toBe('NOT_FOUND');
    expect(rulesOf(app)).toEqual([]);
    await expect(async () => engine.request(connection, VERBS.get[version], '{"idd":1}')).rejects.toThrow(
      '"idd" is unknown',
    );
  });
});

it.each(['wirelens', 'har'])(
  'reads the same from a file of the format %s, without its secrets',
  async (format) => {
    const app = await connectTo(GRPC_TARGETS[0].start());
    const parts = [
      { type: 'text', text: 'echo' },
      { type: 'data', json: '{"password":"k3jH8s-0aPq1zX9w"}' },
    ];
    await app.until(await app.send('', { parts }), { state: 'completed' });
    await app.until(await app.engine.request(app.connection, 'GetTask', '{"id":"gone"}'), {
      state: 'failed',
    });
    await app.quiet();
    const opened = startEngine();
    await opened.engine.load(await readRecording(await app.engine.exported({ format })));
    const texts = async ({ rows }) => (await rows('method:*')).map(({ text }) => text).join('\n');
    expect(await texts(opened)).toBe((await texts(app)).replaceAll('k3jH8s-0aPq1zX9w', 'MASKED-1********'));
    expect(opened.engine.operations().map(({ state }) => state)).toEqual(['completed', 'failed']);
    expect(rulesOf(opened)).toEqual([]);
  },
);

it('edits a request as ProtoJSON, sends it again, and copies it as curl', async () => {
  const { engine, connection, send, until, shown } = await connectTo(GRPC_TARGETS[0].start());
  await until(await send('hi'), { state: 'completed' });
  const [{ row }] = await shown('method:SendStreamingMessage dir:out');
  const request = await engine.rawTemplate(connection, row);
  const body = new TextEncoder().encode(new TextDecoder().decode(request.body).replace('"hi"', '"ho"'));
  await until(await engine.sendRaw(connection, { ...request, body }), { output: 'echo: ho' });
  await until(await engine.resend(row), { output: 'echo: hi' });
  expect(await engine.snippet(row, 'curl', false)).toMatch(/^printf .* \| curl .*--http2-prior-knowledge/s);
  await expect(engine.snippet(row, 'fetch', false)).rejects.toThrow('fetch cannot');
});

describe('a card’s address', () => {
  it.each([
    ['agent.test:50051', 'http', 'http://agent.test:50051/ https://agent.test:50051/'],
    ['agent.test:50051', 'https', 'https://agent.test:50051/ http://agent.test:50051/'],
    ['dns:///agent.test', 'http', 'https://agent.test/ http://agent.test:443/'],
    ['[::1]:80', 'http', 'http://[::1]/ https://[::1]:80/'],
    ['grpc://agent.test:1', 'https', 'http://agent.test:1/'],
    ['grpcs://agent.test:1', 'http', 'https://agent.test:1/'],
    ['https://agent.test/a', 'http', 'https://agent.test/a'],
    ['unix:///run/agent', 'http', ''],
  ])('%s in a card over %s is %s', (address, scheme, urls) => {
    expect(GRPC.resolveUrls(address, `${scheme}://agent.test/card`).join(' ')).toBe(urls);
  });

  it('is not dialled until the user trusts it', async () => {
    const app = await connectTo(GRPC_TARGETS[0].start(), { pins: { trustedOrigins: [] } });
    await app.until(await app.send('hi'), { state: 'failed', output: containing('not named or confirmed') });
    expect(app.server.grpc.calls).toEqual([]);
    app.engine.choose(app.connection, 'address', `Trust ${app.server.grpc.advertised}`);
    await app.until(await app.send('hi'), { state: 'completed' });
  });

  it('may have TLS, and says so when the guess was wrong', async () => {
    const certificates = makeCertificates();
    onTestFinished(certificates.remove);
    const server = await serve(startA2aAgent({ bindings: [], grpc: { tls: certificates.of('server') } }));
    const app = startEngine({
      network: nodeNetwork({ dialer: new Dialer({ authorities: [certificates.text('ca.pem')] }) }),
    });
    const plain = await app.connect(server.url, [], {
      trustedOrigins: [server.grpc.url.replace('https', 'http')],
    });
    await app.until(await app.message(plain, 'hi'), { output: containing(`--trust ${server.grpc.url}`) });
    const secure = await app.connect(server.url, [], { trustedOrigins: [server.grpc.url] });
    await app.until(await app.message(secure, 'hi'), { output: 'echo: hi' });
  });

  it('can be given without a card', async () => {
    const { grpc } = await serve(GRPC_TARGETS[0].start());
    const app = startEngine();
    expect((await app.engine.connect(grpc.url, [], {})).diagnosis.title).toBe('This port speaks gRPC');
    await app.until(await app.message(await app.connect(grpc.url, [], { transport: 'grpc' }), 'hi'), {
      output: 'echo: hi',
    });
  });
});

it('leaves a page without a companion the HTTP bindings, and else says how to get one', async () => {
  const { engine, connect, view } = startEngine({
    network: { ...nodeNetwork(), pageOrigin: 'http://127.0.0.1:1' },
  });
  const both = await serve(startA2aAgent({ grpc: {} }));
  const connection = await connect(both.url, [], { trustedOrigins: [both.grpc.url] });
  expect(view().identity.transport).toBe('json-rpc');
  const [grpc] = engine.settings(connection)[0].control.options;
  await expect(engine.set(connection, 'Interface', grpc)).rejects.toThrow('npx wirelens');
  const { diagnosis } = await engine.connect(both.url, [], { transport: 'grpc' });
  expect(diagnosis).toMatchObject({ title: 'gRPC needs the companion', action: containing('npx wirelens') });
});

describe('an answer', () => {
  const url = '/lf.a2a.v1.A2AService/SendStreamingMessage';
  const DONE = messageBytes({ url, from: 'server' }, JSON.stringify({ task: snapshot('COMPLETED') }));
  const answered = async (handler, expected) => {
    const app = await connectTo(startGrpcMock(handler));
    await app.until(await app.send('go'), expected);
    await app.quiet();
    return app;
  };

  it('is uncompressed, and its unknown fields are named', async () => {
    const message = withPrefix(gzip(Buffer.concat([DONE.subarray(5), Buffer.from('\x4a\x02hi')])), true);
    const app = await answered(answers([message], undefined, { 'grpc-encoding': 'gzip' }), {
      state: 'completed',
    });
    const { remarks, raw } = await app.engine.payload((await app.shown('kind:event'))[0].row);
    expect(remarks).toEqual([expect.stringMatching(/StreamResponse, .* with gzip/), 'Unknown field 9: "hi"']);
    expect([raw.bytes, rulesOf(app)]).toEqual([message, []]);
  });

  it.each([
    ['Cut off after 4 of', DONE.subarray(0, 9)],
    ['Not a lf.a2a.v1.StreamResponse', withPrefix(Buffer.from('{"task":{}}'))],
    ['no grpc-encoding', withPrefix(DONE.subarray(5), true)],
    ['its first byte is 60', Buffer.from('<html></html>')],
  ])('that cannot be read says “%s”, and keeps its bytes', async (problem, bytes) => {
    const app = await answered(answers([bytes]), { state: 'unknown', output: containing(problem) });
    const payload = await app.engine.payload((await app.shown('kind:invalid'))[0].row);
    expect([payload.problem, [...payload.raw.bytes]]).toEqual([containing(problem), [...bytes]]);
    expect(rulesOf(app)).toEqual(['a2a-response-unreadable']);
  });

  it('that is reset, or has no status, is not taken for the agent’s word', async () => {
    await answered((stream) => stream.close(constants.NGHTTP2_INTERNAL_ERROR), {
      output: containing('reset'),
    });
    const app = await answered(answers([], null), { state: 'unknown' });
    expect((await lines(app)).at(-1)).toContain('no gRPC status');
  });

  it('that fails in its trailers is an error, also in an export of errors alone', async () => {
    const trailers = { 'grpc-status': 14, 'grpc-message': 'going%20away' };
    const { engine } = await answered(answers([], trailers), {
      state: 'failed',
      output: 'going away (UNAVAILABLE)',
    });
    const opened = startEngine();
    await opened.engine.load(
      await readRecording(await engine.exported({ format: 'wirelens', filter: 'is:error' })),
    );
    expect(await lines(opened)).toContain('SendStreamingMessage failed going away (UNAVAILABLE)');
  });

  it.each([
    ['headers', answers([], null, { 'grpc-status': 16 })],
    ['trailers', answers([], { 'grpc-status': 16 })],
  ])('of UNAUTHENTICATED in its %s asks for a sign-in, as a 401 does', async (_, handler) => {
    const app = await answered(handler, { state: 'failed' });
    expect(app.view().signIn.refusedRow).toBe((await app.shown('')).at(-1).row);
  });
});

it('is audited without the questions that only pages raise', async () => {
  const app = await connectTo(GRPC_TARGETS[0].start());
  await app.engine.audit(app.connection);
  expect(rulesOf(app)).toEqual(['audit-no-sign-in']);
});
