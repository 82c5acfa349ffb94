import { expect, it } from 'vitest';
import { findingsOf, heard, MODERN, talk, tool } from '../../../../../e2e/support/transcripts/mcp-payloads';
import { PAYLOAD_RULES } from '../../../../../e2e/support/transcripts/mcp-traffic';
import { testRules } from '../../../../../e2e/support/transcripts/rule-cases';
import { TOOL_OUTPUT } from './structured-content';

const NOVEMBER = '2025-11-25';
const summing = (type) =>
  tool({ outputSchema: { type: 'object', properties: { sum: { type } }, required: ['sum'] } });
const [NUMERIC, TEXTUAL] = [summing('number'), summing('string')];
const [RIGHT, WRONG] = [1, '1'].map((sum) => ({ content: [], structuredContent: { sum } }));
const TASK = {
  taskId: 't',
  status: 'working',
  createdAt: '2026-01-01T00:00:00Z',
  lastUpdatedAt: '2026-01-01T00:00:00Z',
};
const RELATED = { _meta: { 'io.modelcontextprotocol/related-task': { taskId: 't' } } };
const CHANGED = { method: 'notifications/tools/list_changed' };

const giving = (result, revision) => (wire) => talk(wire, revision).list(NUMERIC).call(result);
const coreTask = (result) => (wire) =>
  talk(wire, NOVEMBER)
    .list({ ...NUMERIC, execution: { taskSupport: 'optional' } })
    .ask('tools/call', { name: 'probe', task: {} }, { task: { ...TASK, ttl: null } })
    .ask('tasks/result', { taskId: 't' }, { ...result, ...RELATED });
const started = (wire) =>
  talk(wire)
    .list(NUMERIC)
    .call({ resultType: 'task', ...TASK, ttlMs: null });
const completed = (result) => ({
  ...TASK,
  ttlMs: null,
  status: 'completed',
  result: { resultType: 'complete', ...result },
});
const polled = (client, result) => client.ask('tasks/get', { taskId: 't' }, completed(result));

testRules(TOOL_OUTPUT.rules, {
  'mcp-structured-content': {
    trips: {
      'no structuredContent': giving({}, '2025-06-18'),
      'a wrong type': giving(WRONG, NOVEMBER),
      'null for an object': giving({ structuredContent: null }),
      'a core task’s outcome': coreTask(WRONG),
      'an extension task’s outcome': (wire) => polled(started(wire), WRONG),
      'an outcome that is pushed': (wire) =>
        started(wire)
          .begin('subscriptions/listen', { notifications: { taskIds: ['t'] } })
          .emit({ method: 'notifications/tasks', params: completed(WRONG) }),
      'a tool on an earlier page': (wire) =>
        talk(wire)
          .ask('tools/list', {}, { tools: [NUMERIC], nextCursor: '1' })
          .ask('tools/list', { cursor: '1' }, { tools: [] })
          .call(WRONG),
      'a call that outlasts a listing with no change': (wire) => {
        const client = talk(wire).list(NUMERIC);
        const call = client.begin('tools/call', { name: 'probe' });
        client.list(NUMERIC);
        call.answer(WRONG);
      },
    },
    passes: {
      'content that fits': giving(RIGHT),
      'null where the schema allows it': (wire) =>
        talk(wire)
          .list(tool({ outputSchema: { type: 'null' } }))
          .call({ structuredContent: null }),
      'an error': giving({ ...WRONG, isError: true }),
      'a question': giving({ resultType: 'input_required', requestState: 's' }),
      'a revision with no structured content': giving({}, '2025-03-26'),
      'a core task': coreTask(RIGHT),
      'an extension task': (wire) => polled(started(wire), RIGHT),
      'a tool that was said to have changed': (wire) =>
        talk(wire, NOVEMBER).list(NUMERIC).begin('tools/call', { name: 'probe' }).emit(CHANGED).answer(WRONG),
      'a call made before the tool changed': (wire) => {
        const client = talk(wire).list(TEXTUAL);
        const call = client.begin('tools/call', { name: 'probe' });
        client.list(NUMERIC);
        call.answer(WRONG);
      },
      'two tools of one name': (wire) => talk(wire).list(TEXTUAL, NUMERIC).call(WRONG),
      'another session’s tool': (wire) => {
        const client = talk(wire, NOVEMBER, { session: 'a' }).list(TEXTUAL);
        talk(wire, NOVEMBER, { session: 'b' }).list(NUMERIC);
        client.call(WRONG);
      },
      'another user’s tool': (wire) => (
        talk(wire).list(NUMERIC),
        talk(wire, MODERN, { headers: { 'x-api-key': 'b' } }).call(WRONG)
      ),
    },
  },
});

it.each([
  [
    'an outcome that is polled twice',
    (wire) => polled(polled(started(wire), WRONG), WRONG),
    'mcp-structured-content',
    'result.result.structuredContent.sum',
  ],
  [
    'an array before 2026-07-28',
    giving({ structuredContent: [] }, NOVEMBER),
    'mcp-result-shape',
    'result.structuredContent',
  ],
  [
    'a malformed schema',
    (wire) =>
      talk(wire)
        .list(tool({ outputSchema: { required: true } }))
        .call({}),
    'mcp-tool-shape',
    'result.tools[0].outputSchema.required',
  ],
])('%s draws one finding', async (_, write, rule, path) => {
  expect(findingsOf(await heard(write), PAYLOAD_RULES)).toMatchObject([{ rule, path }]);
});

it.each([
  ['no listing', (wire) => talk(wire).call(RIGHT), 'no current listing'],
  [
    'a remote $ref',
    (wire) =>
      talk(wire)
        .list(tool({ outputSchema: { $ref: 'https://schemas.invalid/sum' } }))
        .call(RIGHT),
    'Only part',
  ],
])('with %s, the outcome is not observable', async (_, write, words) => {
  expect((await heard(write)).unobserved()).toContainEqual(
    expect.objectContaining({ rule: 'mcp-structured-content', reason: expect.stringContaining(words) }),
  );
});
