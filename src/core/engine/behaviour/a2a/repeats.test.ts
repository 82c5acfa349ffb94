import { describe, expect, it } from 'vitest';
import { call, legacySaying, legacyTask, readAfter, rest } from '../../../../../e2e/support/transcripts/a2a';

const said = (text) => ({ kind: 'message', messageId: text, role: 'agent', parts: [{ kind: 'text', text }] });
const update = (state, final, message?) => ({
  kind: 'status-update',
  taskId: 't1',
  contextId: 'c1',
  status: { state, message },
  final,
});
const streamed = (...events) =>
  readAfter((wire) =>
    call(wire, 'message/stream', legacySaying())
      .events(legacyTask('working'), ...events)
      .end(),
  );

describe('an A2A 0.3 state that comes again as the final event', () => {
  it.each(['completed', 'failed', 'canceled', 'rejected'])(
    'may be %s, and brings the last word',
    async (state) => {
      const engine = await streamed(update(state, false), update(state, true, said('The end.')));
      expect(engine.findings()).toEqual([]);
      expect(engine.operations()).toMatchObject([{ state, output: 'The end.' }]);
    },
  );

  it('is legal over HTTP+JSON too', async () => {
    const status = (state) => ({ state: `TASK_STATE_${state}` });
    const end = (more) => ({
      statusUpdate: { taskId: 't1', contextId: 'c1', status: status('COMPLETED'), ...more },
    });
    const message = { messageId: 'm', role: 'ROLE_USER', content: [{ text: 'go' }] };
    const engine = await readAfter((wire) =>
      rest(wire, '/v1/message:stream', { message })
        .events(
          { task: { id: 't1', contextId: 'c1', status: status('WORKING') } },
          end(),
          end({ final: true }),
        )
        .end(),
    );
    expect(engine.findings()).toEqual([]);
  });

  it('keeps the question that the first one asked', async () => {
    const engine = await streamed(
      update('input-required', false, said('Which?')),
      update('input-required', true),
    );
    expect(engine.cards(0, 1).cards[0].question.parts).toMatchObject([{ text: 'Which?' }]);
  });

  it.each([
    ['is another state', [update('completed', false), update('failed', true)]],
    ['follows a final event', [update('completed', true), update('completed', true)]],
  ])('is a second end if it %s', async (_, events) => {
    expect((await streamed(...events)).findings()).toMatchObject([{ rule: 'a2a-second-final-state' }]);
  });
});
