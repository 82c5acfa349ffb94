/** Recordings that no official server makes, written out by hand. */
import { expect, it } from 'vitest';
import { mockOf } from '../../../e2e/support/in-process/mock';
import { clock } from '../../browser/clock';
import { unfinishedText } from '.';
import { examplesIn } from './examples';
import { INTERRUPTION_MS } from './options';

const rpc = (members) => JSON.stringify({ jsonrpc: '2.0', ...members });
const log = (...messages) => messages.map(rpc).join('\n');
const call = (id, name) => ({ id, method: 'tools/call', params: { name } });
const says = (id, text) => ({ id, result: { content: [{ type: 'text', text }] } });

/** Sends on a channel, and resolves to all that comes back. */
async function talk({ servers }, ...messages) {
  const heard = [];
  const channel = servers[0].endpoint.openChannel((text) => heard.push(JSON.parse(text)), 'http://mock');
  for (const message of messages) {
    channel.receive(rpc(message));
    await channel.drained();
    await new Promise(setImmediate);
  }
  return heard;
}

it('sends a notice after the call that caused it, and not after the list that it crossed', async () => {
  const [list, changed] = [
    (id) => ({ id, method: 'tools/list' }),
    { method: 'notifications/tools/list_changed' },
  ];
  const mock = await mockOf(
    log(call(1, 'unlock'), says(1, 'done'), list(2), changed, { id: 2, result: { tools: [] } }),
  );
  expect(await talk(mock, list(7), call(8, 'unlock'))).toMatchObject([{ id: 7 }, { id: 8 }, changed]);
  expect(await talk(mock, { id: 1, method: 'initialize', params: {} })).toMatchObject([
    { error: { message: expect.stringContaining('Record from the moment that the client connects') } },
  ]);
});

it('renews a short task id only where it is one', async () => {
  const go = (messageId) => ({
    id: 1,
    method: 'SendMessage',
    params: { message: { messageId, parts: [{ text: 'go' }] } },
  });
  const artifacts = [{ artifactId: '1', parts: [{ data: { id: '1' } }] }];
  const history = [{ messageId: '1', taskId: '1', contextId: '1' }];
  const recorded = { id: '1', contextId: '1', status: { state: 'TASK_STATE_COMPLETED' }, artifacts, history };
  const mock = await mockOf(log(go('1'), { id: 1, result: { task: recorded } }));
  const [{ task }] = (await talk(mock, go('mine'))).map(({ result }) => result);
  expect(new Set(['1', task.id, task.contextId]).size).toBe(3);
  expect(task).toMatchObject({
    artifacts,
    history: [{ messageId: 'mine', taskId: task.id, contextId: task.contextId }],
  });
});

it('leaves out a call that a tap answered, and the time for which it held another', async () => {
  const url = 'http://localhost/mcp';
  const request = (at, exchange, name) => {
    const text = rpc(call(exchange, name));
    return {
      at,
      type: 'request',
      connection: 'c1',
      exchange,
      cause: {},
      method: 'POST',
      url,
      headers: [],
      text,
    };
  };
  const stepIn = (at, exchange, name, kind) => ({
    at,
    type: 'intervention',
    exchange,
    intervention: name,
    kind,
    dir: 'out',
    reason: 'a rule',
    text: rpc(call(exchange, name)),
  });
  const answer = (at, exchange, text, intervention?) => [
    {
      at,
      type: 'response',
      exchange,
      status: 200,
      statusText: 'OK',
      headers: [['Content-Type', 'application/json']],
      intervention,
    },
    { at, type: 'chunk', exchange, text: rpc(says(exchange, text)), intervention },
    { at, type: 'close', exchange, by: 'server' },
  ];
  const records = [
    {
      at: 0,
      type: 'connection',
      connection: 'c1',
      address: url,
      route: 'direct',
      blindSpots: [],
      isWireOnly: true,
    },
    request(0, 1, 'faked'),
    stepIn(0, 1, 'faked', 'reply'),
    ...answer(0, 1, 'made up', 'faked'),
    request(1, 2, 'held'),
    stepIn(1, 2, 'held', 'hold'),
    stepIn(60_001, 2, 'held', 'forward'),
    ...answer(60_006, 2, 'real'),
  ];
  const lines = [
    { format: 'wirelens', version: 2, startedAt: 0 },
    ...records,
    { type: 'end', count: records.length },
  ];
  const mock = await mockOf(lines.map((line) => JSON.stringify(line)).join('\n'), { pace: 'recorded' });
  expect(mock.remarks).toEqual(['Left out 1 call that Wirelens had changed, answered or failed.']);
  expect(await talk(mock, call(1, 'faked'), call(2, 'held'))).toMatchObject([
    { error: { code: -32602 } },
    says(2, 'real'),
  ]);
});

it('waits for a cancel whose own answer the recording lacks', async () => {
  const stream = { id: 1, method: 'SendStreamingMessage', params: { message: { parts: [{ text: 'go' }] } } };
  const cancel = (id) => ({ id: 2, method: 'CancelTask', params: { id } });
  const status = (state) => ({ status: { state: `TASK_STATE_${state}` } });
  const { servers } = await mockOf(
    log(stream, { id: 1, result: { task: { id: 't', ...status('WORKING') } } }, cancel('t'), {
      id: 1,
      result: { statusUpdate: { taskId: 't', ...status('CANCELED') } },
    }),
  );
  const heard = [];
  const channel = servers[0].endpoint.openChannel((text) => heard.push(JSON.parse(text)), 'http://mock');
  channel.receive(rpc(stream));
  await new Promise(setImmediate);
  expect(heard).toHaveLength(1);
  channel.receive(rpc(cancel(heard[0].result.task.id)));
  expect(heard.slice(1)).toMatchObject([
    { id: 2, result: status('CANCELED') },
    { id: 1, result: { statusUpdate: status('CANCELED') } },
    { method: 'ws/StreamEnd' },
  ]);
});

it('lets a client poll a task whose recorded client only waited for its result', async () => {
  const start = { id: 1, method: 'tools/call', params: { name: 'job', task: { ttl: 1 } } };
  const ask = (method, taskId) => ({ id: 2, method, params: { taskId } });
  const handle = { id: 1, result: { task: { taskId: 't', status: 'working' } } };
  const mock = await mockOf(log(start, handle, ask('tasks/result', 't'), says(2, 'done')));
  const [{ result }] = await talk(mock, start);
  const asked = ['tasks/get', 'tasks/get', 'tasks/result'].map((method) => ask(method, result.task.taskId));
  expect(await talk(mock, ...asked)).toMatchObject([
    { result: result.task },
    { result: { ...result.task, status: 'completed' } },
    says(2, 'done'),
  ]);
});

const question = (id, message) => ({ id, method: 'elicitation/create', params: { message } });
const answer = (id, action) => ({ id, result: { action } });

it('does not keep a poll waiting whose recorded answer came only after an approval', async () => {
  const start = { id: 1, method: 'tools/call', params: { name: 'job', task: { ttl: 1 } } };
  const ask = (id, method, taskId = 't') => ({ id, method, params: { taskId } });
  const status = (word) => ({ taskId: 't', status: word });
  const mock = await mockOf(
    log(
      start,
      { id: 1, result: { task: status('working') } },
      { method: 'notifications/tasks/status', params: status('input_required') },
      ask(2, 'tasks/result'),
      question('a', 'Pay?'),
      ask(3, 'tasks/get'),
      answer('a', 'accept'),
      { id: 3, result: status('working') },
      says(2, 'paid'),
    ),
  );
  const [{ result }] = await talk(mock, start);
  const { taskId } = result.task;
  expect(await talk(mock, ask(7, 'tasks/get', taskId))).toMatchObject([
    { id: 7, result: { status: 'input_required' } },
  ]);
  expect((await talk(mock, ask(8, 'tasks/result', taskId), answer(1, 'accept'))).at(-1)).toMatchObject(
    says(8, 'paid'),
  );
});

it('takes the answers to parallel questions in any order, each for its own question', async () => {
  const asking = [call(1, 'ship'), question('a', 'Pay?'), question('b', 'Insure?')];
  const mock = await mockOf(log(...asking, answer('b', 'decline'), answer('a', 'accept'), says(1, 'paid')));
  const outcome = async (...answers) => (await talk(mock, call(7, 'ship'), ...answers)).at(-1);
  expect(await outcome(answer(1, 'accept'), answer(2, 'decline'))).toMatchObject(says(7, 'paid'));
  expect(await outcome(answer(2, 'decline'), answer(1, 'accept'))).toMatchObject(says(7, 'paid'));
  expect((await outcome(answer(1, 'decline'), answer(2, 'accept'))).error.message).toMatch(
    /answer to question 2.*action is "accept", but was "decline"/,
  );
});

it('gives parallel calls on one channel a question each', async () => {
  const asking = [call(1, 'pay'), call(2, 'insure'), question('a', 'Pay?'), question('b', 'Insure?')];
  const ending = [answer('b', 'decline'), says(2, 'uninsured'), answer('a', 'accept'), says(1, 'paid')];
  const mock = await mockOf(log(...asking, ...ending));
  expect(
    await talk(mock, call(7, 'pay'), answer(1, 'accept'), call(8, 'insure'), answer(2, 'decline')),
  ).toMatchObject([question(1, 'Pay?'), says(7, 'paid'), question(2, 'Insure?'), says(8, 'uninsured')]);
});

const send = (id, text, contextId?, configuration?) => ({
  id,
  method: 'SendMessage',
  params: { message: { parts: [{ text }], contextId }, configuration },
});

it('gives each conversation its answers in order, also when a second run uses the same context id', async () => {
  const said = (id) => ({ id, result: { message: { contextId: 'c', parts: [{ text: String(id) }] } } });
  const mock = await mockOf(log(...[1, 2, 3].flatMap((id) => [send(id, 'next', 'c'), said(id)])));
  const textsIn = async (...contexts) =>
    (await talk(mock, ...contexts.map((context, id) => send(id, 'next', context))))
      .map(({ result }) => result.message.parts[0].text)
      .join('');
  expect(await textsIn('mine', 'mine', 'mine', 'mine')).toBe('1233');
  expect(await textsIn('mine', 'mine', 'mine')).toBe('123');
});

it('fails a task that was only canceled: at once for a client that cannot cancel, and in time for one that polls', async () => {
  const task = (state) => ({ id: 't', status: { state: `TASK_STATE_${state}` } });
  const start = send(1, 'go', undefined, { returnImmediately: true });
  const cancel = { id: 2, method: 'CancelTask', params: { id: 't' } };
  let now = 0;
  const mock = await mockOf(
    log(start, { id: 1, result: { task: task('WORKING') } }, cancel, { id: 2, result: task('CANCELED') }),
    { clock: { ...clock, now: () => now } },
  );
  expect(examplesIn(mock.servers[0].script)).toMatchObject([{ label: 'go', isUnfinished: true }]);
  expect(unfinishedText(mock.servers)).toMatch(/^Recorded only as canceled or steered: SendMessage .*"go"/);
  const failure = { error: { message: expect.stringContaining('went on with CancelTask') } };
  expect(await talk(mock, send(1, 'go'))).toMatchObject([failure]);

  const [{ result }] = await talk(mock, start);
  const poll = { id: 2, method: 'GetTask', params: { id: result.task.id } };
  expect(await talk(mock, poll)).toMatchObject([{ result: result.task }]);
  now += INTERRUPTION_MS;
  expect(await talk(mock, poll)).toMatchObject([failure]);
});
