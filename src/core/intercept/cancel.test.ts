/** What the official servers never do: go on after a cancel, or hand out a task that crosses it. */
import { expect, it } from 'vitest';
import { call, coreTask, progress, result } from '../../../e2e/support/transcripts/mcp-conversations';
import { clock } from '../../browser/clock';
import { encodeUtf8 } from '../framing/bytes';
import { reframe } from '../framing/framers';
import { TapInterceptor } from './interceptor';

function socket() {
  const tap = new TapInterceptor({ tap: 't', names: [], clock });
  const got = { in: [], out: [] };
  const reasons = [];
  const exchange = tap.open({
    id: 1,
    request: { method: 'GET', url: 'ws://127.0.0.1:1/', headers: [], channel: 'websocket' },
    report: ({ action, reason }) => reasons.push(`${action}: ${reason}`),
    send: (dir, text) => got[dir].push(JSON.parse(text)),
  });
  function pass(dir, message) {
    const frame = reframe('messages', encodeUtf8(JSON.stringify(message)));
    const verdict = exchange.waits(dir) ? exchange.offer(dir, frame) : exchange.see(dir, frame);
    if (!verdict) got[dir].push(message);
  }
  return { got, reasons, pass, cancel: (id) => tap.cancel('1', id) };
}

it('keeps late progress and a late answer from the client, and lets other calls and a reused id pass', async () => {
  const { got, reasons, pass, cancel } = socket();
  for (const request of [call(1, 'p'), call('1', 'q')]) pass('out', request);
  await cancel('1');
  for (const late of [progress('p'), progress('q'), result(1), result('1')]) pass('in', late);
  await expect(cancel('1')).rejects.toThrow('ended already');
  await expect(cancel('"1"')).rejects.toThrow('ended already');
  pass('out', call(1));
  pass('in', result(1));
  expect(got.in).toMatchObject([{ id: 1, error: { code: -32800 } }, progress('q'), result('1'), result(1)]);
  expect(got.out[2]).toMatchObject({ method: 'notifications/cancelled', params: { requestId: 1 } });
  expect(reasons.slice(1)).toEqual(Array(2).fill('drop: Its call was cancelled.'));
});

it.each(['before', 'after'])('cancels a task that is handed out %s the cancel, once', async (when) => {
  const { got, pass, cancel } = socket();
  const handle = result(1, { task: coreTask('working') });
  pass('out', call(1, undefined, { task: {} }));
  if (when === 'before') pass('in', handle);
  await cancel('1');
  if (when === 'after') pass('in', handle);
  const asked = got.out.filter(({ method }) => method === 'tasks/cancel');
  expect(asked).toMatchObject([{ params: { taskId: 't1' } }]);
  pass('in', result(asked[0].id, coreTask('cancelled')));
  expect(got.in).toMatchObject([when === 'before' ? handle : { id: 1, error: { code: -32800 } }]);
});
