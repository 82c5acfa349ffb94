import { describe, expect, it } from 'vitest';
import { opened } from '../../../../e2e/fixtures/files';
import { snapshot } from '../../../../e2e/support/in-process/a2a';
import { readAfter, rest, saying } from '../../../../e2e/support/transcripts/a2a';
import { rpc } from '../../../../e2e/support/transcripts/transcript';

it.each([
  ['in its message', saying({ taskId: 't1' }), 1],
  ['beside its message, where an agent ignores it', { ...saying(), taskId: 't1' }, 2],
])('reads an HTTP+JSON send that has a task’s id %s', async (_, body, operations) => {
  const engine = await readAfter((wire) => {
    rest(wire, '/message:send', saying()).result({ task: snapshot('INPUT_REQUIRED') });
    rest(wire, '/message:send', body);
  });
  expect(engine.operations()).toHaveLength(operations);
});

describe('a file of a socket’s messages, one a line,', () => {
  const serviceParams = { 'A2A-Version': '0.3' };
  const request = { id: 1, method: 'SendStreamingMessage', params: saying(), serviceParams };
  const read = (...messages) => opened(messages.map((message) => JSON.stringify(rpc(message))).join('\n'));

  it.each(['ws/StreamEnd', 'ws/CancelStream'])('has its streams ended by %s', async (method) => {
    const { engine, shown } = await read(
      request,
      { id: 1, result: { task: snapshot('WORKING') } },
      { method, params: { id: 1 } },
    );
    expect(await shown(`method:${method}`)).toMatchObject([{ operation: engine.operations()[0].id }]);
  });

  it('has its service parameters read', async () => {
    const { engine } = await read(request, { id: 1, result: { task: snapshot('COMPLETED') } });
    expect(engine.findings().map(({ rule }) => rule)).toEqual(['a2a-version-header', 'a2a-version-ignored']);
  });
});
