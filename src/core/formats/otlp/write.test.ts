import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { opened, textOf } from '../../../../e2e/fixtures/files';
import { ProtocolLoader } from '../../engine/protocols';
import { Model } from '../../model/model';
import { Payloads } from '../../model/rows/payloads';
import { otlpText } from './write';

const protocols = await new ProtocolLoader().loadAll();

const TRACE = 'a1'.repeat(16);
const PARENT = 'b2'.repeat(8);
const VALID = `00-${TRACE}-${PARENT}-01`;

async function spansOf(file) {
  const { capture } = await opened(file);
  const model = new Model(protocols);
  for await (const entry of capture.replay()) model.ingest(...entry);
  const text = await textOf(otlpText({ startedAt: 1_790_000_000_000 }, model, new Payloads(capture, model)));
  return JSON.parse(text).resourceSpans[0].scopeSpans[0].spans;
}

const attributesOf = ({ attributes }) =>
  Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));

function harWith(method, params, traceparent, answer = { result: {} }) {
  const body = (members) => ({ text: JSON.stringify({ jsonrpc: '2.0', id: 1, ...members }) });
  const headers = [{ name: 'Traceparent', value: traceparent }];
  const request = { method: 'POST', url: 'https://a.test/', headers, postData: body({ method, params }) };
  return JSON.stringify({
    log: { entries: [{ request, response: { status: 200, content: body(answer) } }] },
  });
}

it('writes a span for each operation, with its states and the user’s actions', async () => {
  const file = readFileSync('e2e/fixtures/capture-v1.wirelens');
  const spans = await spansOf(file);
  expect(spans).toHaveLength(6);
  expect(new Set(spans.map(({ spanId }) => spanId)).size).toBe(6);
  expect(await spansOf(file)).toEqual(spans);
  for (const { traceId, spanId, startTimeUnixNano, endTimeUnixNano, events } of spans) {
    expect(`${traceId} ${spanId} ${startTimeUnixNano}`).toMatch(/^[\da-f]{32} [\da-f]{16} 1790\d{15}$/);
    const times = [startTimeUnixNano, ...events.map(({ timeUnixNano }) => timeUnixNano), endTimeUnixNano];
    expect(times).toEqual(times.toSorted((a, b) => Number(BigInt(a) - BigInt(b))));
  }
  expect(spans[0].name).toBe('tools/call confirm');
  expect(spans[0].events.map(({ name }) => name).join(' ')).toBe(
    'submitted working input-required approve working completed',
  );
  expect(attributesOf(spans[0])).toMatchObject({
    'mcp.method.name': 'tools/call',
    'gen_ai.tool.name': 'confirm',
    'server.address': '127.0.0.1',
  });
  expect(attributesOf(spans[2])).toMatchObject({ 'gen_ai.operation.name': 'invoke_agent' });
  expect(attributesOf(spans[5])).toMatchObject({ 'network.transport': 'pipe' });
});

it.each([
  ['a header', harWith('tools/call', {}, VALID)],
  [
    '_meta, before a header',
    harWith('tools/call', { _meta: { traceparent: VALID } }, VALID.replace('a1', 'cc')),
  ],
  ['a request’s metadata', harWith('SendMessage', { metadata: { traceparent: VALID } }, '')],
  ['a message’s metadata', harWith('SendMessage', { message: { metadata: { traceparent: VALID } } }, '')],
  ['a later version', harWith('tools/call', {}, `01${VALID.slice(2)}-more`)],
])('takes the trace from %s', async (_name, har) => {
  expect(await spansOf(har)).toMatchObject([{ traceId: TRACE, parentSpanId: PARENT }]);
});

it.each([
  `ff${VALID.slice(2)}`,
  `${VALID}-more`,
  VALID.toUpperCase(),
  VALID.replace(TRACE, '0'.repeat(32)),
  VALID.replace(PARENT, '0'.repeat(16)),
])('starts a new trace instead of %s', async (traceparent) => {
  expect((await spansOf(harWith('tools/call', {}, traceparent)))[0]).not.toHaveProperty('parentSpanId');
});

it.each([
  [{ error: { code: -32602, message: 'No.' } }, '-32602'],
  [{ result: { isError: true } }, 'tool_error'],
])('marks %j as an error', async (answer, type) => {
  const [span] = await spansOf(harWith('tools/call', {}, '', answer));
  expect([span.status.code, attributesOf(span)['error.type']]).toEqual([2, type]);
});
