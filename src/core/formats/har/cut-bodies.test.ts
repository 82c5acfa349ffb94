import { expect, it } from 'vitest';
import { opened } from '../../../../e2e/fixtures/files';

const MIB = 2 ** 20;
const SSE = 'text/event-stream';
const rpc = (members) => JSON.stringify({ jsonrpc: '2.0', id: 1, ...members });
const callWith = (text) => rpc({ method: 'tools/call', params: { name: 'echo', arguments: { text } } });
const resultWith = (text) => rpc({ result: { content: [{ type: 'text', text }] } });
const LONG = resultWith('x'.repeat(2 * MIB));
const START = LONG.slice(0, 5000);
const pairs = (headers) => Object.entries(headers).map(([name, value]) => ({ name, value: String(value) }));

async function shown({ content, type = 'application/json', status = 200, headers, request }) {
  const entry = {
    startedDateTime: '2026-06-01T00:00:00Z',
    time: 10,
    request: {
      method: 'POST',
      url: 'http://a.test/mcp',
      headers: pairs({
        Accept: `application/json, ${SSE}`,
        'Content-Type': 'application/json',
        'MCP-Protocol-Version': '2025-11-25',
      }),
      postData: { text: callWith('hi') },
      ...request,
    },
    response: { status, headers: pairs({ 'Content-Type': type, ...headers }), content },
  };
  const { engine, remarks, shown: rows } = await opened(JSON.stringify({ log: { entries: [entry] } }));
  return {
    states: engine.operations().map(({ state }) => state),
    findings: engine.findings().map(({ rule }) => rule),
    invalid: (await rows('kind:invalid')).length,
    remarks: remarks.join(' '),
  };
}

it.each([
  ['by its size', { content: { size: LONG.length, text: LONG.slice(0, MIB) } }],
  [
    'by its Content-Length',
    { content: { size: 5000, text: START }, headers: { 'Content-Length': LONG.length } },
  ],
  ['by Firefox’s limit alone', { content: { size: MIB, text: LONG.slice(0, MIB) } }],
  ['in base64', { content: { size: LONG.length, encoding: 'base64', text: btoa(START) } }],
  ['in a stream', { type: SSE, content: { size: LONG.length, text: `data: ${START}` } }],
  ['to nothing', { content: { size: LONG.length, text: '' } }],
])('blames nobody for a body that is cut %s', async (_how, response) => {
  expect(await shown(response)).toEqual({
    states: ['unknown'],
    findings: [],
    invalid: 0,
    remarks: expect.stringMatching(/only the start of a body|lacks the body/),
  });
});

it('blames nobody for the body of an error that is left out', async () => {
  expect((await shown({ status: 400, content: { size: 90 } })).findings).toEqual([]);
});

it.each([
  ['cut', { text: callWith('x'.repeat(2 * MIB)).slice(0, MIB) }],
  ['left out', undefined],
])('blames nobody for a request whose body is %s', async (_how, postData) => {
  for (const response of [
    { content: { text: resultWith('done') } },
    { type: SSE, content: { text: `data: ${resultWith('done')}\n\n` } },
    { status: 202, content: { text: '' } },
  ]) {
    expect(await shown({ ...response, request: { postData, bodySize: 2 * MIB } })).toMatchObject({
      findings: [],
      invalid: 0,
      remarks: expect.stringContaining('only the start of a body'),
    });
  }
});

it('still blames a server for a body that came broken, and reads one whose size is counted otherwise', async () => {
  expect((await shown({ content: { size: START.length, text: START } })).invalid).toBe(1);
  expect((await shown({ content: { size: 500, text: resultWith('done') } })).states).toEqual(['completed']);
});
