import { expect, it } from 'vitest';
import {
  ask,
  blind,
  call,
  baseFindings,
  failure,
  greet,
  initialize,
  modern,
  pipe,
  session,
  written,
} from '../../../../e2e/support/transcripts/mcp-traffic';

const ROOT = 'https://modelcontextprotocol.io/specification/';
const findingsOf = async (write) => baseFindings(await written(write));

it.each([
  ['2024-11-05', 'basic/messages#responses', '2025-03-26/basic/transports#sending-messages-to-the-server'],
  ['2025-06-18', 'basic#responses', '2025-06-18/basic/transports#sending-messages-to-the-server'],
])('links to the passage in %s, and names the side and the place', async (revision, page, transport) => {
  const findings = await findingsOf((wire) =>
    session(wire, { revision }).post(call(1), { accept: '*/*' }).json(failure(1, 'x')),
  );
  expect(findings).toMatchObject([
    { rule: 'mcp-error-object', side: 'server', path: 'error.code', spec: `${ROOT}${revision}/${page}` },
    { rule: 'mcp-accept-header', side: 'client', header: 'Accept', spec: ROOT + transport },
  ]);
});

it('links a banner to the revision that was agreed after it', async () => {
  const findings = await findingsOf((wire) =>
    wire.channel('stdio').server('Ready').client(initialize()).server(greet()),
  );
  expect(findings).toMatchObject([{ spec: `${ROOT}2025-11-25/basic/transports#stdio` }]);
});

it.each([
  ['2025-03-26', 'warning'],
  ['2025-06-18', 'error'],
])('takes a capability that was not negotiated in %s for a %s', async (revision, level) => {
  const findings = await findingsOf((wire) =>
    pipe(wire, { revision, client: {} }).server(ask(1, 'roots/list')),
  );
  expect(findings).toMatchObject([{ level, side: 'server' }]);
});

it.each([
  ['mcp-session-id-characters', (wire) => session(blind(wire, 'unexposed-headers'), { id: null })],
  ['mcp-stateless-session-id', (wire) => modern(blind(wire, 'unexposed-headers'))],
  ['mcp-initialize-first', (wire) => blind(wire, 'gaps').channel('stdio').client(call(1))],
  [
    'mcp-version-header',
    (wire) => session(wire, { id: null }).post(call(1), { 'mcp-protocol-version': undefined }),
  ],
  ['mcp-frame-not-message', (wire) => session(blind(wire, 'gaps')).post(call(1)).json('')],
  ['mcp-notification-answered', (wire) => pipe(blind(wire, 'gaps')).server(failure(null, -32601))],
  [
    'mcp-batch',
    (wire) => session(wire, { id: null }).post([call(1), call(2)], { 'mcp-protocol-version': undefined }),
  ],
])('says when %s is not observable', async (rule, write) => {
  const engine = await written(write);
  expect(engine.unobserved()).toContainEqual(expect.objectContaining({ rule }));
  expect(baseFindings(engine)).toEqual([]);
});

it('keeps its sentences short on hostile input', async () => {
  const deep = '['.repeat(3000) + ']'.repeat(3000);
  const long = 'x'.repeat(100_000);
  const findings = await findingsOf((wire) =>
    pipe(wire)
      .server(`{"jsonrpc":${deep},"id":${deep},"method":"__proto__"}`)
      .server(`{"jsonrpc":"2.0","id":"${long}","error":{"__proto__":{"code":1}}}`)
      .server(ask(1, `notifications/${long}`)),
  );
  expect(findings.map(({ rule }) => rule).sort()).toEqual([
    'mcp-error-object',
    'mcp-jsonrpc-version',
    'mcp-notification-id',
    'mcp-request-id',
    'mcp-response-id',
  ]);
  for (const { message } of findings) expect(message.length).toBeLessThan(200);
});
