import { readFileSync } from 'node:fs';
import { describe, expect, it, onTestFinished } from 'vitest';
import { startA2aAgent } from '../../../../e2e/servers';
import { makeCertificates } from '../../../../e2e/servers/http/certificates';
import { startMock } from '../../../../e2e/servers/http/mock';
import { say } from '../../../../e2e/support/in-process/a2a';
import { serve, startEngine } from '../../../../e2e/support/in-process/engine';
import { fileOf, mockOf } from '../../../../e2e/support/in-process/mock';
import { grpcClient } from '../../../../e2e/support/tap/grpc-clients';
import { sightingsIn, tapped } from '../../../../e2e/support/tap/http-tap';
import { rulesOf } from '../../../../e2e/support/tap/rules';
import { scratch, textOf } from '../../../../e2e/support/tap/saving';
import { A2A_CLIENTS } from '../../../../e2e/support/tap/sdk-clients';
import { blankA2aResult } from '../../../core/a2a/read/blank-result';
import { Json } from '../../../core/json/json';
import { readRecording } from '../../../core/formats/read-recording';
import { networkOf } from '../../companion/taps/tap-list';
import { Dialer } from '../../network/dial/dialer';
import { keepSaving } from '../../save/keep-saving';
import { saveRun } from '../../save/saver/save-run';

const CARD = '/.well-known/agent-card.json';
const GRPC_ONLY = { bindings: [], grpc: {} };
const notesIn = async (tap) =>
  (await (await tap.read()).rows({ filter: 'kind:log' })).rows.map(({ text }) => text).join('\n');

function callsOf(client, messageOf) {
  const send = async (text) => JSON.stringify(await client.sendMessage({ message: messageOf(text) }));
  async function stream(text, events = []) {
    for await (const event of client.sendMessageStream({ message: messageOf(text) }))
      events.push(JSON.stringify(event));
    return events;
  }
  return { send, stream };
}

describe.each(A2A_CLIENTS)('an A2A %s client over gRPC', (version, start, _, messageOf) => {
  async function behindTap() {
    const agent = await start(GRPC_ONLY);
    const tap = await tapped(agent);
    const client = await grpcClient(version, tap.url);
    return { agent, tap, client, ...callsOf(client, messageOf), ...rulesOf(tap) };
  }

  it('is recorded, and the page can steer and cancel its task', async () => {
    const { tap, client, send, stream } = await behindTap();
    const app = startEngine({ relay: networkOf({ log: tap.log }) });
    void app.engine.observe(tap.log.info, sightingsIn(tap.log));
    const serviceParameters = { authorization: 'Bearer test-token' };
    const card = JSON.stringify(await client.getAgentCard({ serviceParameters }));
    expect(card).toContain('members-only');
    expect(card.match(/127\.0\.0\.1:\d+/g)).toSatisfy((hosts) => hosts.every((one) => one === tap.url.host));
    expect(await send('password=hunter2hunter2')).toContain('echo: password=hunter2hunter2');
    await expect(client.getTask({ id: 'x' })).rejects.toThrow(/not found/i);

    const streamed = stream('slow 600 20');
    await expect.poll(() => app.engine.operations()[3]?.state).toBe('working');
    const { id } = app.engine.operations()[3];
    app.engine.steer(id, say('go left'));
    await app.until(id, { actions: [{ outcome: 'delivered' }] });
    app.engine.cancel(id);
    await app.until(id, { state: 'canceled', actions: [{}, { outcome: 'confirmed' }] });
    expect(String(await streamed)).toContain('steered: go left');
    const states = app.engine.operations().map(({ state }) => state);
    expect(states).toEqual(['completed', 'completed', 'failed', 'canceled']);
    expect(app.view().identity).toMatchObject({ version, transport: 'grpc' });
    expect((await app.shown('kind:event'))[0].via).toBe('gRPC');

    const saved = startEngine();
    await saved.engine.load(await readRecording(ReadableStream.from([await fileOf(app.engine)])));
    const rows = JSON.stringify(await saved.rows());
    expect(rows).toContain('echo: password=MASKED');
    expect(rows).not.toMatch(/hunter2|test-token/);
  });

  it('sees exactly the edit or the reply that was asked for', async () => {
    const { agent, tap, client, send, stream, add, held, release } = await behindTap();
    await add('kind:request "one"', 'hold', 1);
    let pending = send('one');
    const [{ id, text, method }] = await held();
    expect([method, JSON.parse(text).message.role]).toEqual([expect.stringMatching(/send/i), 'ROLE_USER']);
    expect(await send('other')).toContain('echo: other');
    for (const how of [{ text: '{"pieces":[]}' }, { text: '{' }, { result: { kind: 'task' } }])
      await expect(tap.interceptor.release(id, how)).rejects.toThrow(/gRPC carries only/);
    await release({ text: text.replace('"one"', '"uno"') });
    expect(await pending).toContain('echo: uno');

    const parts = { [version === '1.0' ? 'parts' : 'content']: [{ text: 'from the tap' }] };
    const result = { message: { messageId: 'm', role: 'ROLE_AGENT', ...parts } };
    for (const ask of [send, stream]) {
      await add('dir:in "echo: two"', 'hold', 1);
      pending = ask('two');
      await release((text) => ({ text: text.replace('echo: two', 'echo: zwei') }));
      expect(String(await pending)).toContain('echo: zwei');

      const { length } = agent.grpc.calls;
      await add('kind:request', 'hold', 1);
      pending = ask('three');
      await release({ result });
      expect(String(await pending)).toContain('from the tap');
      expect(agent.grpc.calls).toHaveLength(length);
    }

    // The page's Reply starts from these.
    for (const ask of [() => send('four'), () => client.cancelTask({ id: 'x' }).then(JSON.stringify)]) {
      await add('kind:request', 'hold', 1);
      pending = ask();
      const [{ method, text }] = await held();
      await release({ reply: `{"result":${blankA2aResult(method, Json.parse(text))}}` });
      expect(await pending).toMatch(/reply-to-|"id":"x"/);
    }

    for (const [how, expected] of [
      [(text) => ({ text: text.replace(/"message":"[^"]*"/, '"message":"Göne"') }), /NotFound.*Göne/],
      [{ result: { id: 'found', status: { state: 'TASK_STATE_WORKING' } } }, /"id":"found"/],
    ]) {
      await add('kind:response NOT_FOUND', 'hold', 1);
      const asked = client
        .getTask({ id: 'x' })
        .then(JSON.stringify, (e) => e.constructor.name + e.name + e.message);
      await release(how);
      expect(await asked).toMatch(expected);
    }
  });

  it('sees exactly the fault that was asked for', async () => {
    const { agent, client, send, stream, add, held } = await behindTap();
    const plain = await stream('slow 2 1');
    await add('method:artifactUpdate', 'duplicate', 1);
    expect(await stream('slow 2 1')).toHaveLength(plain.length + 1);
    await add('method:artifactUpdate', 'drop', 2);
    expect(await stream('slow 2 1')).toHaveLength(plain.length - 2);
    await add('kind:event', 'delay 5', plain.length);
    expect(String(await stream('slow 2 1'))).toMatch(/chunk 1.*chunk 2/);

    const codeOf = (error) => error.status ?? error.cause.code;
    for (const [fault, code] of [
      ['error -32602', 3],
      ['error 8', 8],
      ['status 503', 14],
      ['status 401', 16],
      ['cut', 14],
    ]) {
      for (const filter of ['kind:request', 'kind:response']) {
        await add(filter, fault, 1);
        expect([fault, await send('one').catch(codeOf)]).toEqual([fault, code]);
      }
      const events = [];
      await add('method:artifactUpdate', fault, 1);
      expect([fault, await stream('slow 2 1', events).catch(codeOf), events.length]).toEqual([
        fault,
        code,
        2,
      ]);
    }
    await add('kind:request', 'error -32001', 1);
    await expect(client.getTask({ id: 'x' })).rejects.toSatisfy((error) =>
      /TaskNotFound/.test(error.name + error.constructor.name),
    );

    const { length } = agent.grpc.calls;
    await add('kind:request', 'duplicate', 1);
    await send('twice');
    await expect.poll(() => agent.grpc.calls).toHaveLength(length + 2);

    await add('kind:request', 'hold', 1);
    client.transport.grpcCallOptions = { deadline: Date.now() + 40 };
    expect(await send('late').catch(codeOf)).toBe(4);
    await held(0);
    expect(agent.grpc.calls).toHaveLength(length + 2);
  });
});

const [[, , , messageOf]] = A2A_CLIENTS;

it('saves a masked file, which a mock then serves', async () => {
  const tap = await tapped(startA2aAgent(GRPC_ONLY));
  const path = scratch('grpc.wirelens');
  const finish = await keepSaving(tap.log, path, { start: saveRun });
  const streamAt = async (url, text) =>
    String(await callsOf(await grpcClient('1.0', url), messageOf).stream(text));
  expect(await streamAt(tap.url, 'password=hunter2hunter2')).toContain('echo: password=hunter2hunter2');
  tap.log.end();
  await finish();
  const played = await streamAt((await mockOf(readFileSync(path))).url, 'password=another-secret');
  expect(played).toContain('echo: password=MASKED');
  expect(played + textOf(path)).not.toContain('hunter2');
});

it('reaches an agent over TLS, and tells the client of a certificate that it does not trust', async () => {
  const certificates = makeCertificates();
  onTestFinished(certificates.remove);
  const agent = await startA2aAgent({ bindings: [], grpc: { tls: certificates.of('server') } });
  const sendThrough = async (dialer) =>
    callsOf(await grpcClient('1.0', (await tapped(agent, [], dialer)).url), messageOf).send('one');
  expect(await sendThrough(new Dialer({ authorities: [certificates.text('ca.pem')] }))).toContain(
    'echo: one',
  );
  await expect(sendThrough(new Dialer())).rejects.toThrow(/certificate.*--ca/);
});

it('finds gRPC for a client that did not ask it for the card', async () => {
  const agent = await startA2aAgent(GRPC_ONLY);
  const card = await (await fetch(agent.url + CARD)).json();
  for (const server of [agent, { ...agent.grpc, close() {} }]) {
    const tap = await tapped(server, [], undefined, { headers: [['X-Team', 'blue']] });
    const kept = { ...card, supportedInterfaces: [{ ...card.supportedInterfaces[0], url: tap.url.host }] };
    const cards = await serve(startMock((_, response) => response.end(JSON.stringify(kept))));
    expect(await callsOf(await grpcClient('1.0', cards.url), messageOf).send('one')).toContain('echo: one');
    expect(agent.grpc.calls.at(-1).metadata.get('x-team')).toEqual(['blue']);
    expect(/asked for the card/.test(await notesIn(tap))).toBe(server === agent);
  }
});

it('follows an agent that starts again with another port for gRPC', async () => {
  const first = await startA2aAgent(GRPC_ONLY);
  const tap = await tapped({ url: first.url, close() {} });
  const { send } = callsOf(await grpcClient('1.0', tap.url), messageOf);
  expect(await send('one')).toContain('echo: one');
  await first.close();
  await expect.poll(() => send('two').catch(String)).toMatch(/14 The Wirelens tap got no answer.*refused/i);
  await serve(startA2aAgent({ ...GRPC_ONLY, port: Number(tap.server.port) }));
  expect(await send('three')).toContain('echo: three');
});

it.each([
  ['127.0.0.1:9', 'TAP'],
  ['0.0.0.0:9', 'TAP'],
  ['agent:9', 'TAP'],
  ['dns:///localhost:9', 'dns:///TAP'],
  ['https://127.0.0.1:9/a2a', 'http://TAP/a2a'],
  ['grpcs://127.0.0.1:9', 'grpc://TAP'],
  ['agent.example:9', 'agent.example:9'],
  ['unix:///run/agent.sock', 'unix:///run/agent.sock'],
])('gives a client %s as %s', async (url, given) => {
  const others = [
    { url: 'http://127.0.0.1:9/rpc', transport: 'JSONRPC' },
    { url: 'agent.example:10', transport: 'GRPC' },
  ];
  const card = { url, preferredTransport: 'GRPC', skills: [], additionalInterfaces: others };
  const tap = await tapped(startMock((_, response) => response.end(JSON.stringify(card))));
  const got = await (await fetch(new URL(CARD, tap.url))).json();
  expect(got).toEqual({ ...card, url: given.replace('TAP', tap.url.host) });
  expect(await notesIn(tap)).toContain(
    'agent.example:10, and was left as it is: the tap dials no other host',
  );
});
