import fc from 'fast-check';
import { expect, it } from 'vitest';
import { startA2aAgent, startSessionMcp } from '../../../../../e2e/servers';
import { serve, startEngine } from '../../../../../e2e/support/in-process/engine';
import { encodeUtf8 } from '../../../framing/bytes';

const recording = (entries) => ({ type: 'capture', entries, startedAt: 0, remarks: [] });

it('derives the same rows, times and states from the capture alone, and sends nothing', async () => {
  const [tools, agent] = [await serve(startSessionMcp()), await serve(startA2aAgent())];
  const { engine, message, capture, connect, call, until } = startEngine();
  const asked = await call(await connect(tools.url), 'confirm');
  const slow = await message(await connect(agent.url), 'slow');
  await until(asked, { state: 'input-required' });
  engine.approve(asked, { type: 'json', text: '{"value":"ship"}' });
  await until(slow, { state: 'working' });
  engine.cancel(slow);
  await until(asked, { state: 'completed' });
  await until(slow, { state: 'canceled' });
  await expect.poll(() => engine.totals().openRequests).toBe(0);
  const sent = tools.received.length + agent.received.length;

  const copy = startEngine();
  await copy.engine.load(recording(capture.replay()));
  expect(await copy.engine.rowWindow('', 0, 1000)).toEqual(await engine.rowWindow('', 0, 1000));
  expect(copy.engine.operations()).toEqual(engine.operations());
  expect(copy.engine.catalog('c1')).toEqual(engine.catalog('c1'));
  expect(tools.received.length + agent.received.length).toBe(sent);
});

const WORDS =
  'result error params task taskId status state message parts text data artifact artifacts statusUpdate artifactUpdate history content contents messages resultType input_required inputRequests method elicitation/create notifications/progress notifications/cancelled notifications/tasks tools requestId progressToken _meta arguments completed id'.split(
    ' ',
  );
const word = fc.constantFrom(...WORDS);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    word,
    fc.constantFrom(null, true, 0, 1),
    fc.array(tie('value'), { maxLength: 2 }),
    fc.dictionary(word, tie('value'), { maxKeys: 5 }),
  ),
}));
const message = fc.record(
  { id: fc.constantFrom(0, 1, null, {}), method: word, params: value, result: value, error: value },
  { requiredKeys: [] },
);

it('shows whatever a server sends without throwing', async () => {
  const methods = fc.constantFrom('tools/call', 'tools/list', 'initialize', 'SendStreamingMessage');
  await fc.assert(
    fc.asyncProperty(methods, fc.array(message, { maxLength: 5 }), async (method, messages) => {
      const { engine } = startEngine();
      const entries = [];
      const add = (record, text = '') =>
        entries.push([{ at: 0, connection: 'c1', exchange: 1, ...record }, encodeUtf8(text)]);
      const protocol = method.startsWith('Send') ? 'a2a' : 'mcp';
      add({ type: 'connection', address: 'http://localhost/', route: 'direct', blindSpots: [] });
      add({ type: 'operation', operation: 'op1', method, title: '' });
      add(
        {
          type: 'request',
          method: 'POST',
          url: 'http://localhost/',
          protocol,
          cause: { operation: 'op1' },
          headers: [],
        },
        JSON.stringify({ id: 1, method }),
      );
      add({ type: 'response', status: 200, headers: [['content-type', 'text/event-stream']] });
      for (const sent of messages) add({ type: 'chunk' }, `data: ${JSON.stringify(sent)}\n\n`);
      add({ type: 'close', by: 'server' });
      await engine.load(recording(entries));

      const { rows } = await engine.rowWindow('', 0, 100);
      expect(rows).toHaveLength(messages.length + 2);
      for (const { row } of rows) await Promise.all([engine.payload(row), engine.rowContext(row)]);
      expect(engine.cards(0, 100).cards).toHaveLength(engine.operations().length);
    }),
    { seed: 3, numRuns: 400 },
  );
});
