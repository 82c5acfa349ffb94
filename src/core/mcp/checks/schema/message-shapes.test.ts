import { describe, expect, it } from 'vitest';
import { findingsOf, heard, MODERN, talk, tool } from '../../../../../e2e/support/transcripts/mcp-payloads';
import { PAYLOAD_RULES } from '../../../../../e2e/support/transcripts/mcp-traffic';
import { testRules } from '../../../../../e2e/support/transcripts/rule-cases';
import { rpc } from '../../../../../e2e/support/transcripts/transcript';
import { MESSAGE_SHAPES } from './message-shapes';

const [NOVEMBER, JUNE, MARCH, FIRST] = ['2025-11-25', '2025-06-18', '2025-03-26', '2024-11-05'];
const PEER = { name: 'peer', version: '1' };
const LINK = { type: 'resource_link', uri: 'note://1', name: 'note' };
const DATES = { taskId: 't', createdAt: '2026-01-01T00:00:00Z', lastUpdatedAt: '2026-01-01T00:00:00Z' };
const RELATED = { _meta: { 'io.modelcontextprotocol/related-task': { taskId: 't' } } };

const log = (level) => ({ method: 'notifications/message', params: { level, data: null } });
const logging = (level) => (wire) =>
  talk(wire).begin('tools/call', { name: 'probe' }).emit(log(level)).answer({ content: [] });
const form = (field) => ({ message: 'Who?', requestedSchema: { type: 'object', properties: { field } } });
const visit = (url) => ({ mode: 'url', message: 'Go', url, elicitationId: 'e' });
const eliciting =
  (revision, params, answer = { action: 'decline' }) =>
  (wire) => {
    const call = talk(wire, revision).begin('tools/call', { name: 'probe' });
    if (revision !== MODERN)
      return call.question('elicitation/create', params, answer).answer({ content: [] });
    call.answer({
      resultType: 'input_required',
      inputRequests: { a: { method: 'elicitation/create', params } },
    });
  };
const needingVisit = (url) => (wire) =>
  talk(wire, NOVEMBER)
    .begin('tools/call', { name: 'probe' })
    .refuse({ code: -32042, message: 'Go', data: { elicitations: [visit(url)] } });
const extensionTask =
  (polled, handle = {}) =>
  (wire) => {
    const task = { ...DATES, status: 'working', ttlMs: null };
    talk(wire)
      .call({ resultType: 'task', content: undefined, ...task, ...handle })
      .ask('tasks/get', { taskId: 't' }, { ...task, ...polled });
  };
const coreTask = (outcome) => (wire) =>
  talk(wire, NOVEMBER)
    .ask('tools/call', { name: 'probe', task: {} }, { task: { ...DATES, status: 'working', ttl: null } })
    .ask('tasks/result', { taskId: 't' }, { ...outcome, ...RELATED });
const done = (result) => ({ status: 'completed', result: { resultType: 'complete', ...result } });

function opened(wire, revision, result = {}) {
  const hello = { protocolVersion: revision, capabilities: { tools: {}, prompts: {} } };
  return wire
    .channel('stdio')
    .client(rpc({ id: 0, method: 'initialize', params: { ...hello, clientInfo: PEER } }))
    .server(rpc({ id: 0, result: { ...hello, serverInfo: PEER, ...result } }))
    .client(rpc({ method: 'notifications/initialized' }));
}

testRules(MESSAGE_SHAPES.rules, {
  'mcp-params-shape': {
    trips: {
      'a number among a prompt’s arguments': (wire) =>
        talk(wire).ask('prompts/get', { name: 'a', arguments: { n: 1 } }, { messages: [] }),
      'a request that lacks its params': (wire) =>
        opened(wire, FIRST).client(rpc({ id: 1, method: 'tools/call' })),
      'an unknown log level': logging('warn'),
      'the same on a channel of 2026-07-28': (wire) => {
        const _meta = { 'io.modelcontextprotocol/protocolVersion': MODERN };
        wire
          .channel('stdio')
          .client(rpc({ id: 1, method: 'tools/list', params: { _meta } }))
          .server(rpc({ id: 1, result: { tools: [] } }))
          .server(rpc(log('warn')));
      },
      'a server’s request': eliciting(JUNE, { ...form({ type: 'string' }), message: undefined }),
      'an answer to a task with no action': (wire) =>
        talk(wire).ask('tasks/update', { taskId: 't', inputResponses: { a: {} } }, {}),
    },
    passes: {
      'null as log data': logging('warning'),
      'members of its own': (wire) =>
        talk(wire).ask('prompts/get', { name: 'a', extra: 1 }, { messages: [] }),
      'a method of its own': (wire) => talk(wire, JUNE).ask('constructor', { name: 1 }, { content: 1 }),
    },
  },
  'mcp-result-shape': {
    trips: {
      'no content': (wire) => talk(wire).call({ content: undefined }),
      'a link before 2025-06-18': (wire) => talk(wire, MARCH).call({ content: [LINK] }),
      'an array as structuredContent before 2026-07-28': (wire) =>
        talk(wire, NOVEMBER).call({ structuredContent: [] }),
      'a greeting with no version': (wire) => opened(wire, JUNE, { protocolVersion: undefined }),
      'a client’s answer': eliciting(JUNE, form({ type: 'string' }), { action: 'reject' }),
      'a handle with no ttlMs': extensionTask({}, { ttlMs: undefined }),
      'an unknown status': extensionTask({ status: 'done' }),
      'an extension task’s outcome': extensionTask(done({ content: 'text' })),
      'a core task’s outcome': coreTask({ content: 'text' }),
    },
    passes: {
      'a link since 2025-06-18': (wire) => talk(wire, JUNE).call({ content: [LINK] }),
      'an array as structuredContent in 2026-07-28': (wire) => talk(wire).call({ structuredContent: [] }),
      'a fraction in an answer': eliciting(JUNE, form({ type: 'number' }), {
        action: 'accept',
        content: { field: 0.5 },
      }),
      'an extension task': extensionTask(done({ content: [] })),
      'a core task': coreTask({ content: [] }),
    },
  },
  'mcp-tool-shape': {
    trips: {
      'no inputSchema': (wire) => talk(wire, MARCH).list({ name: 'probe' }),
      'a null title': (wire) => talk(wire, JUNE).list(tool({ title: null })),
      'an array as output before 2026-07-28': (wire) =>
        talk(wire, NOVEMBER).list(tool({ outputSchema: { type: 'array' } })),
      'an unknown type': (wire) => talk(wire).list(tool({ outputSchema: { type: 'list' } })),
    },
    passes: {
      'a null title where there are no titles': (wire) => talk(wire, MARCH).list(tool({ title: null })),
      'an array as output in 2026-07-28': (wire) =>
        talk(wire).list(tool({ outputSchema: { type: 'array' } })),
    },
  },
  'mcp-elicitation-form': {
    trips: {
      'a nested object': eliciting(NOVEMBER, form({ type: 'object' })),
      'a list of free text': eliciting(MODERN, form({ type: 'array', items: { type: 'string' } })),
      'a multiple choice in 2025-06-18': eliciting(
        JUNE,
        form({ type: 'array', items: { type: 'string', enum: ['a'] } }),
      ),
      'a form in a task': extensionTask({
        status: 'input_required',
        inputRequests: { a: { method: 'elicitation/create', params: form({ $ref: '#' }) } },
      }),
    },
    passes: {
      'a multiple choice': eliciting(
        NOVEMBER,
        form({ type: 'array', items: { type: 'string', enum: ['a'] } }),
      ),
      'a primitive': eliciting(MODERN, form({ type: 'integer', minimum: 1 })),
    },
  },
  'mcp-elicitation-url': {
    trips: {
      'a relative URL': eliciting(NOVEMBER, visit('/login')),
      'no URL': eliciting(MODERN, visit(undefined)),
      'a relative URL in an error': needingVisit('/login'),
    },
    passes: {
      'a whole URL': eliciting(MODERN, visit('https://example.com/login')),
      'one in an error': needingVisit('https://example.com'),
    },
  },
});

const found = async (write, options) => findingsOf(await heard(write, options), PAYLOAD_RULES);

describe('one fault draws one finding, which says', () => {
  it.each([
    [
      (wire) => talk(wire, MARCH).call({ content: [LINK] }),
      'server',
      'result.content[0].type',
      /must be "text" or .*, and is "resource_link"/,
      '2025-03-26/basic#schema',
    ],
    [
      eliciting(JUNE, form({ type: 'string' }), {}),
      'client',
      'result.action',
      /and is missing/,
      '2025-06-18/schema#elicitresult',
    ],
    [
      eliciting(JUNE, form({ type: 'object' })),
      'server',
      'params.requestedSchema.properties.field.type',
      /"boolean", and is "object"/,
      'elicitation#request-schema',
    ],
    [
      eliciting(MODERN, form({ type: 'string', format: 'color' })),
      'server',
      'result.inputRequests.a.params.requestedSchema.properties.field.format',
      /"email"/,
      '#requested-schema',
    ],
    [logging('warn'), 'server', 'params.level', /"warning"/, '2026-07-28/schema#loggingmessagenotification'],
    [extensionTask(done({})), 'server', 'result.result.content', /an array/, 'schema#calltoolresult'],
    [extensionTask({ ttlMs: '5' }), 'server', 'result.ttlMs', /an integer or null/, 'tasks.md#tasks'],
  ])('where and why: %#', async (write, side, path, words, link) => {
    expect(await found(write)).toMatchObject([
      { side, path, message: expect.stringMatching(words), spec: expect.stringContaining(link) },
    ]);
  });
});

describe('nothing is found in', () => {
  const probe = (result) => (wire) =>
    talk(wire).ask('server/discover', {}, { resultType: undefined, ...result });
  it.each(
    Object.entries({
      'an older server’s answer to a probe': probe({}),
      'a server of a later revision': probe({ supportedVersions: ['2027-01-01'] }),
      'another protocol’s initialize': (wire) =>
        opened(wire, JUNE, { protocolVersion: undefined, serverInfo: undefined }),
      'a result of an unknown type': (wire) => talk(wire).call({ resultType: 'later', content: undefined }),
      'a question that lacks its resultType': (wire) =>
        talk(wire).call({ resultType: undefined, content: undefined, requestState: 's' }),
      'a completed task that lacks its result': extensionTask({ status: 'completed', result: null }),
      'the answers to two calls with one id': (wire) =>
        opened(wire, JUNE)
          .client(rpc({ id: 1, method: 'tools/list' }))
          .client(rpc({ id: 1, method: 'prompts/list' }))
          .server(rpc({ id: 1, result: { tools: [] } }))
          .server(rpc({ id: 1, result: { prompts: [] } })),
      'an answer whose request is missing from a log': (wire) =>
        opened(wire, JUNE)
          .client(rpc({ id: 1, method: 'tools/list' }))
          .server(rpc({ id: 1, result: { tools: [] } }))
          .server(rpc({ id: 1, result: { prompts: [] } })),
      'an answer under another id': (wire) =>
        talk(wire)
          .begin('tools/list')
          .emit({ id: 99, result: { content: [] } }),
    }),
  )('%s', async (_, write) => {
    expect(await found(write)).toEqual([]);
  });

  it('traffic that shows no revision, which is not observable', async () => {
    const engine = await heard((wire) =>
      wire
        .channel('stdio')
        .client(rpc({ id: 1, method: 'tools/list' }))
        .server(rpc({ id: 1, result: {} })),
    );
    expect(findingsOf(engine, PAYLOAD_RULES)).toEqual([]);
    expect(engine.unobserved()).toContainEqual(expect.objectContaining({ rule: 'mcp-result-shape' }));
  });
});

it('counts every faulty notification of a flood', async () => {
  const engine = await heard((wire) => {
    const call = talk(wire).begin('tools/call', { name: 'probe' });
    for (let sent = 0; sent < 1200; sent++) call.emit(log('warn'));
  });
  expect(engine.findings()).toContainEqual(
    expect.objectContaining({ rule: 'mcp-params-shape', count: 1200 }),
  );
  expect(new Set(findingsOf(engine, PAYLOAD_RULES).map(({ path }) => path))).toEqual(
    new Set(['params.level']),
  );
});
