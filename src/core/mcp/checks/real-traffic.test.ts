import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Client as OlderClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as OlderTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { describe, expect, it } from 'vitest';
import { opened } from '../../../../../e2e/fixtures/files';
import {
  startEverything,
  startFullMcp,
  startModernMcp,
  startSessionMcp,
  startSocketMcp,
  startSseMcp,
} from '../../../../e2e/servers';
import { connected, connectedToMock, serve } from '../../../../e2e/support/in-process';
import { findingsOf, MODERN, tool } from '../../../../e2e/support/mcp-talk';
import { Transcript } from '../../../../e2e/support/transcript';
import { answering, json, mcpMock } from '../../../../e2e/support/wire';
import { CONTENT } from './content';

const NOVEMBER = '2025-11-25';
const { rules } = CONTENT[0];
const SUM = { add: { a: 2, b: 3 }, slow: { steps: 2, stepMs: 1 } };
const FULL = { ...SUM, confirm: {}, log: {}, media: {}, roots: {}, sample: {}, visit: {}, touch: {} };
const EVERYTHING = {
  echo: { message: 'hi' },
  'get-tiny-image': {},
  'get-annotated-message': { messageType: 'error', includeImage: true },
  'get-resource-links': {},
  'get-resource-reference': { resourceType: 'Blob' },
  'get-structured-content': { location: 'Chicago' },
  'get-roots-list': {},
  'trigger-sampling-request': { prompt: 'hi' },
  'trigger-elicitation-request': {},
};
const ANSWER = { value: 'yes', name: 'Ada' };

/** Nothing was found, and not for want of looking. */
function expectClean(engine) {
  expect(findingsOf(engine, rules)).toEqual([]);
  expect(engine.unobserved().filter(({ rule }) => rules.some(({ id }) => id === rule))).toEqual([]);
}

describe('with Wirelens as the client', () => {
  it.each([
    ['2026-07-28', startFullMcp, FULL],
    ['2026-07-28 with tasks', startModernMcp, { regional: { region: 'eu' }, job: { steps: 1, stepMs: 1 } }],
    ['2026-07-28 on a socket', () => startSocketMcp({ version: MODERN }), { ...SUM, confirm: {} }],
    ['2025-11-25', () => startFullMcp({ version: NOVEMBER }), FULL],
    [
      '2025-06-18, in pages',
      () => startSessionMcp({ version: '2025-06-18', pageSize: 1 }),
      { ...SUM, confirm: {} },
    ],
    ['2025-03-26', () => startSessionMcp({ version: '2025-03-26' }), SUM],
    ['2024-11-05', startSseMcp, SUM],
    ['server-everything', startEverything, { ...EVERYTHING, 'simulate-research-query': { topic: 'owls' } }],
  ])('%s draws no finding', async (_, start, calls) => {
    const { engine, connection, run, card, operation } = await connected(start());
    const catalog = engine.catalog(connection);
    await expect
      .poll(() => catalog.tools.map(({ name }) => name))
      .toEqual(expect.arrayContaining(Object.keys(calls)));
    const reads = [
      ...catalog.resources.slice(0, 1),
      ...catalog.prompts.filter(({ call }) => call.schema.required.length === 0),
    ];
    const ids = await Promise.all([
      ...Object.entries(calls).map(([name, values]) => run(name, values)),
      ...reads.map(({ call }) => engine.request(connection, call.method, call.params)),
    ]);
    const answered = new Set();
    function answerAndLook(id) {
      const { question } = card(id);
      if (question && !answered.has(id))
        engine.approve(id, json(question.type === 'form' ? ANSWER : { text: 'Paris' }));
      if (question) answered.add(id);
      return operation(id).state;
    }
    await expect.poll(() => new Set(ids.map(answerAndLook))).toEqual(new Set(['completed']));
    expectClean(engine);
  });
});

/** A `fetch` that writes what passes into a transcript. */
const recording = (wire) => async (url, init) => {
  const headers = Object.fromEntries(new Headers(init.headers));
  const reply = wire.request({ url: String(url), method: init.method, headers, body: init.body ?? '' });
  const response = await fetch(url, init);
  reply.head(response.status, Object.fromEntries(response.headers));
  const decoder = new TextDecoder();
  const copier = new TransformStream({
    transform: (bytes, out) => (reply.write(decoder.decode(bytes, { stream: true })), out.enqueue(bytes)),
    flush: () => void reply.end(),
  });
  return new Response(response.body?.pipeThrough(copier), response);
};

describe('with an official client', () => {
  const capabilities = { elicitation: { form: {}, url: {} }, sampling: {}, roots: {} };
  function newer(options) {
    const client = new Client({ name: 'newer', version: '1' }, { capabilities, ...options });
    client.setRequestHandler('roots/list', () => ({ roots: [{ uri: 'file:///work' }] }));
    client.setRequestHandler('elicitation/create', () => ({ action: 'decline' }));
    client.setRequestHandler('sampling/createMessage', () => ({
      role: 'assistant',
      model: 'm',
      content: { type: 'text', text: 'Paris' },
    }));
    return [client, StreamableHTTPClientTransport];
  }
  const negotiating = () => newer({ versionNegotiation: { mode: 'auto' } });
  const older = () => [new OlderClient({ name: 'older', version: '1' }), OlderTransport];

  it.each([
    ['SDK 2 in 2026-07-28', negotiating, startFullMcp, FULL],
    ['SDK 2 falling back to 2025-11-25', negotiating, () => startFullMcp({ version: NOVEMBER }), FULL],
    ['SDK 1 with no session', older, startModernMcp, SUM],
  ])('%s draws no finding', async (_, create, start, calls) => {
    const { url } = await serve(start());
    const wire = new Transcript({ address: url });
    const [client, Transport] = create();
    await client.connect(new Transport(new URL(url), { fetch: recording(wire) }));
    await client.listTools();
    for (const [name, values] of Object.entries(calls)) await client.callTool({ name, arguments: values });
    await client.close();
    const engine = await wire.read();
    expect(engine.operations()).toHaveLength(Object.keys(calls).length);
    expectClean(engine);
  });
});

it('a masked export gives the findings that the live traffic gave', async () => {
  const properties = { password: { pattern: '^hunter' }, count: { type: 'integer' } };
  const { engine, run, until } = await connectedToMock(
    mcpMock({
      'tools/list': answering({ tools: [tool({ outputSchema: { type: 'object', properties } })] }),
      'tools/call': (got, res) =>
        answering({
          content: [],
          structuredContent: { ...got.body.params.arguments, password: 'hunter2hunter2' },
        })(got, res),
    }),
    { headers: [['Authorization', 'Bearer a-long-secret-token']] },
  );
  for (const count of [1, 'one']) await until(await run('probe', { count }), { state: 'completed' });
  const file = await new Response(await engine.exported({ format: 'wirelens' })).text();
  expect(file).not.toContain('hunter2');
  expect(findingsOf(engine, rules)).toMatchObject([{ path: 'result.structuredContent.count' }]);
  expect(findingsOf((await opened(file)).engine, rules)).toEqual(findingsOf(engine, rules));
});
