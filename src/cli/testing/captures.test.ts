import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { startMock } from '../../../e2e/servers';
import { wirelens } from '../../../e2e/support/in-process/command';
import { serve } from '../../../e2e/support/in-process/engine';
import { record, serveTools } from '../../../e2e/support/in-process/recording';
import {
  agentMock,
  answering,
  event,
  mcpMock,
  openStream,
  requestsFor,
  sendResult,
  task,
  textResult,
} from '../../../e2e/support/wire';

const callsTo = (server) => requestsFor(server, 'tools/call').map(({ body }) => body.params.arguments);
const test = (file, server, ...options) => wirelens('test', file, server.url, ...options);

afterEach(() => vi.unstubAllEnvs());

/** A shop whose orders get a random handle, which `wrap` puts in a result. */
function shop({ price = 114, wrap = (id) => `Your order is ${id}.`, annotations } = {}) {
  const ids = [];
  const tools = {
    order: () => wrap(ids[ids.push(crypto.randomUUID()) - 1]),
    status: ({ id }) => JSON.stringify(ids.includes(id) ? { id, price, at: new Date() } : { unknown: id }),
  };
  return serveTools(tools, annotations).then((server) => ({ ...server, ids }));
}

async function shopping(options) {
  const server = await shop(options);
  return record(server.url, async ({ run }) => {
    await run('order');
    await run('status', { id: server.ids[0] });
  });
}

it.each([
  ['prose', undefined],
  ['JSON in text', (id) => JSON.stringify({ id })],
  ['JSON', (id) => ({ content: [], structuredContent: { id } })],
])('carries a handle in %s into a later call', async (_, wrap) => {
  const [{ file }, fresh] = [await shopping({ wrap }), await shop({ wrap })];
  const { status, stdout, stderr } = await test(file, fresh, '--list-ignored');
  expect(stderr).toContain(`Calling ${fresh.url}/: order, status`);
  expect(stdout).toMatch(
    /ignored \(id\) content\[0]\.text › id: .*2 passed in .* 3 differences ignored\.\n$/s,
  );
  expect([status, callsTo(fresh)[1]]).toEqual([0, { id: fresh.ids[0] }]);
});

it('reports a changed price as text, JSON and JUnit, unless it is ignored', async () => {
  const [{ file }, dearer] = [await shopping(), await shop({ price: 119 })];
  expect(await test(file, dearer)).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('\n    ~ content[0].text › price: 114 → 119\n'),
  });
  const report = JSON.parse((await test(file, dearer, '--format', 'json')).stdout);
  expect(report).toMatchObject({ passed: 1, failed: 1, skipped: 0 });
  expect(report.tests[1].changes).toEqual([
    { kind: 'changed', path: 'content[0].text › price', before: '114', after: '119' },
  ]);
  expect((await test(file, dearer, '--format', 'junit')).stdout).toMatch(
    /<testsuite name="session.wirelens" tests="2" failures="1".*<failure message="~ content\[0].text › price: 114 → 119"/s,
  );
  expect((await test(file, dearer, '--ignore', 'price')).status).toBe(0);
});

it('does not send the recorded id in place of one that the server has not issued', async () => {
  const { file } = await shopping();
  const closed = await shop({ wrap: () => ({ isError: true, content: [{ type: 'text', text: 'Closed' }] }) });
  const { status, stdout, stderr } = await test(file, closed, '--update');
  expect(stdout).toContain('It was not sent, since it needs the id that “order” returned in the capture.');
  expect([status, callsTo(closed).length, stderr]).toEqual([
    1,
    1,
    expect.stringContaining('is left as it was'),
  ]);
});

describe('sends nothing', () => {
  const annotations = { status: { destructiveHint: true } };

  it.each([
    ['the capture', { annotations }, {}],
    ['the server', {}, { annotations }],
  ])('if %s says that a tool is destructive', async (_, then, now) => {
    const [{ file }, server] = [await shopping(then), await shop(now)];
    const { status, stderr } = await test(file, server);
    expect([status, callsTo(server)]).toEqual([2, []]);
    expect(stderr).toContain(
      'status says destructiveHint: true. To call it for real, add --allow-destructive.',
    );
    expect((await test(file, server, '--allow-destructive')).status).toBe(0);
  });

  it('without a server, or a call in the capture', async () => {
    const server = await shop();
    const { file } = await record(server.url, async () => {});
    expect(await wirelens('test', file)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('Name one server'),
    });
    expect(await test(file, server)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('nothing to test'),
    });
  });

  it('from a capture that has lost lines, whose other calls would pass', async () => {
    const [{ file }, server] = [await shopping(), await shop()];
    writeFileSync(file, readFileSync(file, 'utf8').split('\n').slice(0, -6).join('\n'));
    const { status, stderr } = await test(file, server);
    expect([status, server.received, stderr]).toEqual([
      2,
      [],
      expect.stringContaining('calls may be missing'),
    ]);
  });

  it('from a capture of two servers, until one is picked', async () => {
    const [first, second, fresh] = await Promise.all([shop(), shop(), shop()]);
    const { file } = await record(first.url, async ({ run, reach, call, connect }) => {
      await run('order', { from: 1 });
      await reach(call(await connect(second.url), 'order', { from: 2 }));
    });
    expect((await test(file, fresh)).stderr).toContain(`2. “mock” at ${second.url}`);
    expect((await test(file, fresh, '--server', '2', '--update')).status).toBe(2);
    expect(fresh.received).toEqual([]);
    expect((await test(file, fresh, '--server', '2')).status).toBe(0);
    expect([callsTo(fresh), callsTo(second).length]).toEqual([[{ from: 2 }], 1]);
  });
});

it('asks for a masked secret, carries one that the server issues, and shows and writes neither', async () => {
  const password = 'correct-horse-9';
  const tokens = [];
  const bank = (balance) =>
    serveTools({
      login: () => JSON.stringify({ access_token: tokens[tokens.push(`t${crypto.randomUUID()}`) - 1] }),
      balance: ({ access_token }) =>
        `${access_token === tokens.at(-1) && balance} for ${access_token} and ${password}`,
    });
  const { file } = await record((await bank(5)).url, async ({ run }) => {
    await run('login', { password });
    await run('balance', { access_token: tokens[0] });
  });
  const server = await bank(6);
  const refused = await test(file, server);
  expect([refused.status, server.received]).toEqual([2, []]);
  expect(refused.stderr.match(/Set \w+ to the value of \S+/g)).toEqual([
    'Set WIRELENS_MASKED_1 to the value of “password”',
  ]);

  vi.stubEnv('WIRELENS_MASKED_1', password);
  const { stdout, stderr, status } = await test(file, server, '--update', '--list-ignored');
  expect([status, callsTo(server)]).toEqual([0, [{ password }, { access_token: tokens[1] }]]);
  expect(stdout).toMatch(/"5 for MASKED.*→ "6 for MASKED/);
  for (const secret of [password, tokens[1]])
    expect(stdout + stderr + readFileSync(file, 'utf8')).not.toContain(secret);
  expect((await test(file, server)).status).toBe(0);
});

it('keeps the old capture on --update, and changes nothing if all is the same or a call got no answer', async () => {
  const { file, folder } = await shopping();
  const old = readFileSync(file, 'utf8');
  const broken = await serve(startMock(mcpMock({ 'tools/call': (_, res) => res.writeHead(502).end() })));
  expect((await test(file, await shop(), '--update')).status).toBe(0);
  expect((await test(file, broken, '--update')).status).toBe(1);
  expect([readFileSync(file, 'utf8'), readdirSync(folder).length]).toEqual([old, 1]);

  const dearer = await shop({ price: 119 });
  expect((await test(file, dearer, '--update')).stderr).toContain('as it was is in session.1.wirelens');
  expect(readFileSync(`${folder}/session.1.wirelens`, 'utf8')).toBe(old);
  expect((await test(file, dearer)).status).toBe(0);
});

it('fails on an error finding only if it is new', async () => {
  const careless = await serve(
    startMock(
      mcpMock({
        'tools/call': ({ body }, res) =>
          res
            .writeHead(200, { 'content-type': 'application/json' })
            .end(JSON.stringify({ id: body.id, result: textResult('ok') })),
      }),
    ),
  );
  const [clean, known] = await Promise.all(
    [await serveTools({ probe: () => 'ok' }), careless].map(({ url }) =>
      record(url, ({ run }) => run('probe')),
    ),
  );
  expect((await test(clean.file, careless)).stdout).toMatch(/✓ probe.*✗ New finding: .*In probe: .*Fix: /s);
  expect((await test(known.file, careless)).status).toBe(0);
});

describe('an agent', () => {
  const asking = (question) => {
    const status = {
      state: 'TASK_STATE_INPUT_REQUIRED',
      message: { messageId: 'm', role: 'ROLE_AGENT', parts: [{ text: question }] },
    };
    const send = (received, res) =>
      sendResult(res, received, {
        task: task('COMPLETED', received.body.params.message.taskId ? {} : { status }),
      });
    const card = { capabilities: {} };
    return serve(startMock(agentMock({ SendMessage: send, CancelTask: answering(task('CANCELED')) }, card)));
  };

  it('gets no webhook from a capture, and no yes to a question that has changed', async () => {
    const first = await asking('Pay 114?');
    const { file } = await record(first.url, async ({ engine, connection, reach, until }) => {
      const otherParams = JSON.stringify({
        configuration: { taskPushNotificationConfig: { url: `${first.url}/hook` } },
      });
      const id = await reach(
        engine.message(connection, { parts: [{ type: 'text', text: 'Buy' }], otherParams }),
        'input-required',
      );
      engine.approve(id);
      await until(id, { state: 'completed' });
    });
    const dearer = await asking('Pay 119?');
    expect((await test(file, dearer)).stdout).toContain('~ question: "Pay 114?" → "Pay 119?"');
    expect(dearer.received.flatMap(({ body }) => body?.method ?? [])).toEqual(['SendMessage', 'CancelTask']);
    expect(JSON.stringify(dearer.received)).not.toContain('/hook');
  });

  const chunk = (text, append) => ({
    artifactUpdate: {
      taskId: 't1',
      contextId: 'c1',
      append,
      artifact: { artifactId: 'a', parts: [{ text }] },
    },
  });
  const done = { statusUpdate: { taskId: 't1', contextId: 'c1', status: task('COMPLETED').status } };
  function streaming(...results) {
    function stream({ body }, res) {
      openStream(res).write(
        [{ task: task('WORKING') }, ...results].map((result) => event({ id: body.id, result })).join(''),
      );
      if (results.includes(done)) res.end();
    }
    return serve(
      startMock(agentMock({ SendStreamingMessage: stream, CancelTask: answering(task('CANCELED')) })),
    );
  }

  it('may cut its text into other chunks', async () => {
    const { file } = await record(
      (await streaming(chunk('48'), chunk('0 valves', true), done)).url,
      ({ say }) => say('Go'),
    );
    expect((await test(file, await streaming(chunk('480 valves'), done))).status).toBe(0);
  });

  it('that outruns a cancel is skipped, and a run with nothing else fails', async () => {
    const { file } = await record((await streaming()).url, async ({ engine, say, until }) => {
      const id = await say('Go', 'working');
      engine.cancel(id);
      await until(id, { state: 'canceled' });
    });
    const { status, stdout, stderr } = await test(file, await streaming(done));
    expect(stdout).toContain('It completed before the cancel could take effect');
    expect([status, stderr]).toEqual([2, expect.stringContaining('No test was compared')]);
  });

  it('fails if it now ends at once, where it had long been working before a cancel', async () => {
    const { file } = await record((await streaming()).url, async ({ engine, clock, say, until }) => {
      const id = await say('Go', 'working');
      clock.skip(20_000);
      engine.cancel(id);
      await until(id, { state: 'canceled' });
    });
    const { status, stdout } = await test(file, await streaming(done));
    expect([status, stdout]).toEqual([1, expect.stringContaining('→ "completed"')]);
  });
});
