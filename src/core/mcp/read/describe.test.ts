import { expect, it } from 'vitest';
import { tryMock } from '../../../../e2e/support/in-process/engine';
import { sendError } from '../../../../e2e/support/wire';
import { Json } from '../../json/json';
import { describeMcp } from './describe';

const summaryOf = (method, params) =>
  describeMcp({ type: 'notification', method, params: Json.parse(JSON.stringify(params)) }).summary;

it.each([
  ['plain', 'plain'],
  [{ msg: 'step 0', extra: null }, 'step 0'],
  [{ extra: { i: 1 }, msg: 'step 1' }, 'step 1 · extra={"i":1}'],
  [{ message: 'slow', ms: 30 }, 'slow · ms=30'],
  [{ msg: 7 }, '{"msg":7}'],
  [[1, 2], '[1,2]'],
])('leads a log row with the line in %j', (data, line) => {
  expect(summaryOf('notifications/message', { level: 'info', data })).toBe(`info · ${line}`);
});

it('shows what a task’s status notification says', () => {
  const params = { taskId: 't1', status: 'working', statusMessage: 'Analyzing' };
  expect(summaryOf('notifications/tasks/status', params)).toBe('task t1 · Analyzing');
});

it.each([
  [404, 'Expected if this server predates server/discover · No (-32000)'],
  [401, 'No (-32000)'],
  [403, 'No (-32000)'],
])(
  'explains an error to server/discover by the server’s age only if that fits: %i',
  async (status, summary) => {
    const { shown } = await tryMock((received, res) => sendError(res, received, -32000, 'No', status));
    expect((await shown('method:server/discover')).map((row) => row.summary)).toContain(summary);
  },
);
