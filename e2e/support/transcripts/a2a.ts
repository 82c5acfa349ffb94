/** Shorthand for writing down A2A traffic with just one thing wrong. */
import { describe, expect, it } from 'vitest';
import { agentCard, CARD_CACHING } from '../wire';
import { testRules } from './rule-cases';
import { rpc, Transcript } from './transcript';

export const ORIGIN = 'http://127.0.0.1:1';
export const RPC = `${ORIGIN}/rpc`;
export const REST = `${ORIGIN}/rest`;
const SOCKET = 'ws://127.0.0.1:1/ws';
export const JSON_TYPE = { 'content-type': 'application/json' };
export const HEADERS = { ...JSON_TYPE, 'a2a-version': '1.0' };

export const offer = (url, protocolBinding = 'JSONRPC', more = {}) => ({
  url,
  protocolBinding,
  protocolVersion: '1.0',
  ...more,
});

/** A card that offers every binding and capability. */
export const card = (more = {}) =>
  agentCard(RPC, {
    supportedInterfaces: [
      offer(RPC),
      offer(REST, 'HTTP+JSON'),
      offer(SOCKET, 'https://a2a-protocol.org/bindings/experimental-websocket/v1'),
    ],
    capabilities: { streaming: true, pushNotifications: true, extendedAgentCard: true },
    ...more,
  });

export const legacyCard = (more = {}) =>
  card({
    supportedInterfaces: undefined,
    protocolVersion: '0.3.0',
    url: RPC,
    preferredTransport: 'JSONRPC',
    ...more,
  });

export function serveCard(wire, content = card(), headers = CARD_CACHING, name = 'agent-card.json') {
  wire.request({ url: `${ORIGIN}/.well-known/${name}` }).json(content, 200, headers);
  return wire;
}

export const saying = (more = {}) => ({
  message: { messageId: crypto.randomUUID(), role: 'ROLE_USER', parts: [{ text: 'go' }], ...more },
});

export const legacySaying = (more = {}) =>
  saying({ kind: 'message', role: 'user', parts: [{ kind: 'text', text: 'go' }], ...more });

export const legacyTask = (state, more = {}) => ({
  kind: 'task',
  id: 't1',
  contextId: 'c1',
  status: { state },
  ...more,
});

export const errorInfo = (reason, more = {}) => ({
  '@type': 'type.googleapis.com/google.rpc.ErrorInfo',
  reason,
  domain: 'a2a-protocol.org',
  ...more,
});

export const refusal = (code, reason?) => ({ code, message: 'No.', data: reason && [errorInfo(reason)] });

function answerable(reply, wrap) {
  let isOpen = false;
  const more = {
    ...reply,
    result: (result) => reply.json(wrap({ result })),
    events(...results) {
      if (!isOpen) reply.stream();
      isOpen = true;
      for (const result of results) reply.event(wrap({ result }));
      return more;
    },
    error: (error, status = 200) => reply.json(wrap({ error }), status),
  };
  return more;
}

/** A JSON-RPC call with the id 1, in the version of its method. */
export function call(wire, method, params = saying(), more = {}) {
  const headers = method.includes('/') ? JSON_TYPE : HEADERS;
  const reply = wire.request({ url: RPC, headers, body: rpc({ id: 1, method, params }), ...more });
  return answerable(reply, (outcome) => rpc({ id: 1, ...outcome }));
}

export function rest(wire, path, body?, more = {}) {
  const headers = path.startsWith('/v1') ? JSON_TYPE : HEADERS;
  const reply = wire.request({ url: REST + path, headers, body, ...more });
  return answerable(reply, ({ result, error }) => result ?? { error });
}

export const stream = (wire, ...events) => call(wire, 'SendStreamingMessage').events(...events);

export const subscribe = (wire, ...events) => call(wire, 'SubscribeToTask', { id: 't1' }).events(...events);

export const getTask = (wire, result, params = {}) =>
  call(wire, 'GetTask', { id: 't1', ...params }).result(result);

export function socket(wire, query = '?A2A-Version=1.0') {
  const pipe = wire.channel('websocket', {
    url: SOCKET + query,
    headers: { 'sec-websocket-protocol': 'a2a.v1' },
  });
  const more = {
    ...pipe,
    call: (method, params = saying(), members = {}) => (
      pipe.client(rpc({ id: 1, method, params, ...members })),
      more
    ),
    results: (...results) => (results.forEach((result) => pipe.server(rpc({ id: 1, result }))), more),
    endStream: () => pipe.server(rpc({ method: 'ws/StreamEnd', params: { id: 1 } })),
  };
  return more;
}

/** Returns what posts to the webhook. */
export function webhook(wire, location = `${ORIGIN}/hook`) {
  const opening = wire.request({
    method: 'LISTEN',
    url: 'webhook:',
    channel: 'webhook',
    restMethod: 'push',
    protocol: 'a2a',
  });
  opening.head(200, { location });
  return (body, headers = {}) => opening.write(body, { headers: Object.entries(headers) });
}

/** An engine that has read what `write` wrote. */
export function readAfter(write, blindSpots = []) {
  const wire = new Transcript({ blindSpots });
  write(wire);
  return wire.read();
}

/** As `testRules`, and besides, a case that trips draws just its one finding, and one that passes draws none. */
export function testRuleSets(sets, cases, companions = {}) {
  testRules(
    sets.flatMap(({ rules }) => rules),
    cases,
  );
  const drawnBy = async (write) =>
    (await readAfter(write)).findings().map(({ rule, count }) => [rule, count]);
  describe.each(Object.entries(cases))('%s', (id, { trips, passes }) => {
    it.each(Object.entries(trips))('comes once and alone for %s', async (name, write) => {
      const others = companions[name] ?? [];
      expect((await drawnBy(write)).filter(([rule]) => !others.includes(rule))).toEqual([[id, 1]]);
    });
    it.each(Object.entries(passes))('and every other rule are silent on %s', async (_, write) => {
      expect(await drawnBy(write)).toEqual([]);
    });
  });
}
