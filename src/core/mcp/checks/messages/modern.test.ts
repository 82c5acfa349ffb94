import {
  alongWith,
  ask,
  call,
  done,
  failure,
  greet,
  initialize,
  modern,
  modernAsk,
  modernDone,
  modernPipe,
  modernPost,
  note,
  pipe,
  session,
  testBaseRules,
} from '../../../../../e2e/support/transcripts/mcp-traffic';
import { rpc } from '../../../../../e2e/support/transcripts/transcript';
import { DISCOVERY } from '../lifecycle/discovery';
import { DIRECTIONS } from './directions';
import { ERROR_CODES } from './error-codes';
import { MODERN_FIELDS } from './modern-fields';

const answered =
  (answer, status?, body = modernAsk(1)) =>
  (wire) =>
    modern(wire)(body).json(answer, status);
const withMeta = (meta) => modernAsk(1, 'tools/call', {}, meta);
const incapable = withMeta({ clientCapabilities: undefined });
const discover = (wire) => modernPost(wire, modernAsk(0, 'server/discover'));
const listen = modernAsk(1, 'subscriptions/listen', { notifications: { toolsListChanged: true } });
const heard = (name, params = {}) => ({
  ...note(name),
  params: { ...params, _meta: { 'io.modelcontextprotocol/subscriptionId': 1 } },
});

testBaseRules([ERROR_CODES, MODERN_FIELDS, DISCOVERY, DIRECTIONS], {
  'mcp-result-type': {
    trips: {
      none: answered(modernDone(1, { resultType: undefined })),
      'an unknown one': answered(modernDone(1, { resultType: 'partial' })),
    },
    passes: {
      'one from an extension': answered(
        modernDone(1, { resultType: 'partial' }),
        200,
        withMeta({ clientCapabilities: { extensions: { 'com.example/parts': {} } } }),
      ),
      'a legacy client of the same server': (wire) => (
        modern(wire),
        session(wire).post(call(1)).json(done(1))
      ),
    },
  },
  'mcp-server-info': {
    trips: { none: answered(modernDone(1, { _meta: undefined })) },
    passes: {
      'a legacy server that serves a modern request': (wire) => modernPost(wire, modernAsk(1)).json(done(1)),
    },
  },
  'mcp-error-code-reserved': {
    trips: Object.fromEntries(
      [-32002, -32042, -32023, -32099].map((code) => [code, answered(failure(1, code))]),
    ),
    passes: {
      'the codes on either side': (wire) => [-32019, -32100].map((code) => answered(failure(1, code))(wire)),
      'a legacy session': (wire) => pipe(wire).client(call(1)).server(failure(1, -32002)),
      'the refusal of an era probe': (wire) => (discover(wire).json(failure(0, -32002), 400), session(wire)),
    },
  },
  'mcp-error-data': {
    trips: { '-32022': answered(failure(1, -32022), 400), '-32021': answered(failure(1, -32021, {}), 400) },
    passes: {
      '-32021': answered(failure(1, -32021, { requiredCapabilities: { sampling: {} } }), 400),
      'a later version’s refusal': (wire) =>
        modernPost(wire, withMeta({ protocolVersion: '2027-01-01' }), {
          'mcp-protocol-version': '2027-01-01',
        }).json(failure(1, -32022, { supported: ['2026-07-28'], requested: '2027-01-01' }), 400),
      'a legacy server’s own use of the code': (wire) =>
        pipe(wire).client(call(1)).server(failure(1, -32022)),
    },
  },
  'mcp-error-status': {
    trips: {
      '-32020': answered(failure(1, -32020)),
      '-32021': answered(failure(1, -32021, { requiredCapabilities: {} })),
      '-32022': answered(failure(1, -32022, { supported: ['2027-01-01'], requested: '2026-07-28' }), 422),
    },
    passes: {
      stdio: (wire) =>
        modernPipe(wire)
          .client(modernAsk(1))
          .server(failure(1, -32021, { requiredCapabilities: {} })),
    },
  },
  'mcp-unknown-method-status': {
    trips: { 200: answered(failure(1, -32601), 200, modernAsk(1, 'acme/unknown')) },
    passes: {
      404: answered(failure(1, -32601), 404, modernAsk(1, 'acme/unknown')),
      'an unknown tool': answered(failure(1, -32601)),
      'a legacy server': (wire) => (discover(wire).json(failure(0, -32601)), session(wire)),
    },
  },
  'mcp-request-meta': {
    trips: {
      'no capabilities': answered(failure(1, -32602), 400, incapable),
      'no _meta, under the header': answered(failure(1, -32602), 400, call(1)),
      'no _meta, on a modern process': (wire) => modernPipe(wire).client(call(1)).server(failure(1, -32602)),
    },
    passes: {
      'a handshake after discovery': (wire) =>
        modernPipe(wire)
          .client(initialize())
          .server(greet())
          .client(note('initialized'))
          .client(call(1))
          .server(done(1)),
    },
  },
  'mcp-request-meta-refusal': {
    trips: {
      'a result': alongWith('mcp-request-meta', answered(modernDone(1), 200, incapable)),
      'another code': alongWith('mcp-request-meta', answered(failure(1, -32603), 400, incapable)),
      'another status': alongWith('mcp-request-meta', answered(failure(1, -32602), 200, incapable)),
    },
    passes: { '-32602 for something else': answered(failure(1, -32602)) },
  },
  'mcp-client-info': {
    trips: { none: answered(modernDone(1), 200, withMeta({ clientInfo: undefined })) },
    passes: { 'a whole request': answered(modernDone(1)) },
  },
  'mcp-discover-missing': {
    trips: {
      'a refusal, and then a modern result': (wire) => {
        discover(wire).json(failure(0, -32601), 404);
        modernPost(wire, modernAsk(1)).json(modernDone(1));
      },
      'the other way round': (wire) => {
        modernPost(wire, modernAsk(1)).json(modernDone(1));
        discover(wire).json(failure(0, -32601));
      },
    },
    passes: {
      'a server that is replaced by a legacy one, and back': (wire) => {
        modern(wire);
        discover(wire).json(failure(0, -32601), 404);
        session(wire);
        modernPost(wire, modernAsk(1)).json(modernDone(1));
      },
    },
  },
  'mcp-server-request': {
    trips: {
      'a call’s stream, though the client answers': (wire) => {
        const post = modern(wire);
        post(modernAsk(1)).stream().event(ask(1, 'roots/list'));
        post(rpc({ id: 1, result: { roots: [] } }))
          .head(202)
          .end();
      },
      stdio: (wire) => modernPipe(wire).server(ask(1, 'ping')),
    },
    passes: {
      'a legacy client’s stream': (wire) => (
        modern(wire),
        session(wire).post(call(1)).stream().event(ask(1, 'roots/list'))
      ),
    },
  },
  'mcp-client-response': {
    trips: {
      HTTP: (wire) =>
        modern(wire)(rpc({ id: 'approval', result: {} }))
          .head(400)
          .end(),
      stdio: (wire) => modernPipe(wire).client(rpc({ id: 'approval', result: {} })),
    },
    passes: {
      'a legacy session': (wire) =>
        pipe(wire)
          .server(ask(1, 'ping'))
          .client(rpc({ id: 1, result: {} })),
    },
  },
  'mcp-unrelated-notification': {
    trips: {
      'a list change': (wire) => modern(wire)(modernAsk(1)).stream().event(note('tools/list_changed')),
    },
    passes: {
      'a subscription': (wire) =>
        modern(wire)(listen)
          .stream()
          .event(heard('subscriptions/acknowledged', { notifications: { toolsListChanged: true } }))
          .event(heard('tools/list_changed')),
    },
  },
});
