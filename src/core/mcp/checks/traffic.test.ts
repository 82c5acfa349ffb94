/** Which traffic is held to the rules of 2026-07-28. */
import { expect, it } from 'vitest';
import {
  complete,
  failure,
  key,
  log,
  MODERN,
  modernHttp,
  modernPipe,
  modernPost,
  modernRequest,
  notice,
  outcomeOf,
  request,
  tool,
} from '../../../../e2e/support/transcripts/mcp-conversations';
import { initialize } from '../../../../e2e/support/transcripts/mcp-traffic';
import { MCP_RULES } from './index';

const get = (wire, version) =>
  wire.request({ headers: { accept: 'text/event-stream', 'mcp-protocol-version': version } }).stream();
const modernGet = (wire) => (modernHttp(wire), get(wire, MODERN));
const listen = modernRequest(1, 'subscriptions/listen', { notifications: {} });
const acknowledged = notice('subscriptions/acknowledged', {
  notifications: {},
  _meta: { [key('subscriptionId')]: 1 },
});

const rulesTrippedBy = async (write) =>
  (await outcomeOf(MCP_RULES, write)).findings.flatMap(({ rule, level }) => (level === 'error' ? rule : []));

it.each([
  ['a log on a GET stream', (wire) => modernGet(wire).event(log()), ['mcp-log-unrequested']],
  ['a request on a GET stream', (wire) => modernGet(wire).event(request(1, 'ping')), ['mcp-server-request']],
  [
    'a channel on which initialize was refused',
    (wire) => modernPipe(wire).client(initialize()).server(failure(0, -32601)).server(log()),
    ['mcp-log-unrequested'],
  ],
  [
    'a server that has only acknowledged a subscription',
    (wire) => modernPost(wire, listen).stream().event(acknowledged).event(request(1, 'ping')),
    ['mcp-server-request'],
  ],
  [
    'the payloads of a call without _meta on a channel',
    (wire) =>
      modernPipe(wire)
        .client(request(1, 'tools/call', { name: 7 }))
        .server(complete(1, {})),
    ['mcp-request-meta', 'mcp-params-shape', 'mcp-result-shape'],
  ],
])('holds %s to 2026-07-28', async (_, write, rules) => {
  expect(await rulesTrippedBy(write)).toEqual(rules);
});

it.each([
  ['an older client’s GET stream', (wire) => (modernHttp(wire), get(wire, '2025-11-25').event(log()))],
  ['a GET stream of a server that has not shown its revision', (wire) => get(wire, MODERN).event(log())],
])('does not hold %s to 2026-07-28', async (_, write) => {
  expect(await rulesTrippedBy(write)).toEqual([]);
});

it('does not check the payloads of an unknown revision, even on a channel of 2026-07-28', async () => {
  const later = tool({ name: 7, _meta: { [key('protocolVersion')]: '2027-01-01' } });
  const outcome = await outcomeOf(MCP_RULES, (wire) =>
    modernPipe(wire)
      .client(modernRequest(1, 'tools/call', later))
      .server(complete(1, {})),
  );
  expect(outcome).toEqual({ findings: [], unobserved: ['mcp-params-shape', 'mcp-result-shape'] });
});
