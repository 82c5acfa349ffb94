import { expect, it } from 'vitest';
import {
  call,
  cancel,
  coreTask,
  failure,
  form,
  key,
  legacyPipe,
  modernHttp,
  modernPipe,
  modernRequest,
  notice,
  outcomeOf,
  request,
  result,
  session,
  tool,
  withGaps,
} from '../../../../../e2e/support/transcripts/mcp-conversations';
import { testRules } from '../../../../../e2e/support/transcripts/rule-cases';
import { rpc } from '../../../../../e2e/support/transcripts/transcript';
import { CANCELLATION } from './cancellation';

const RULES = CANCELLATION.rules;
const question = (id) => rpc({ id, ...form() });
const listen = modernRequest(1, 'subscriptions/listen', { notifications: {} });
const acknowledged = notice('subscriptions/acknowledged', {
  notifications: {},
  _meta: { [key('subscriptionId')]: 1 },
});
const hello = request(0, 'initialize', {
  protocolVersion: '2025-11-25',
  capabilities: {},
  clientInfo: { name: 'a', version: '1' },
});

const answeredAfter =
  (delay, answer = result(1), asked = call(1)) =>
  (wire) => {
    const pipe = legacyPipe(wire).client(asked).client(cancel(1));
    wire.wait(delay);
    pipe.server(answer);
  };

const cancelOverHttp =
  (options, between = () => {}) =>
  (wire) => {
    const { tell, post } = session(wire, options);
    tell(cancel(1));
    between(post);
    wire.wait(1000);
    post(request(2, 'ping')).json(result(2, {}));
  };

const answeredOverHttp = (status, options) => (wire) => {
  const { post } = session(wire, options);
  const stream = post(call(1)).stream();
  post(cancel(1)).head(status).end();
  wire.wait(2000);
  stream.event(result(1)).end();
};

testRules(RULES, {
  'mcp-cancel-unknown-request': {
    trips: {
      'an id that was never used': (wire) => legacyPipe(wire).client(cancel(9)),
      'a client’s cancel of the server’s request': (wire) =>
        legacyPipe(wire).server(question(5)).client(cancel(5)),
      'a server’s cancel of the client’s request': (wire) =>
        legacyPipe(wire).client(call(1)).server(cancel(1)),
      'a request that never follows over HTTP': cancelOverHttp(),
    },
    passes: {
      'each side’s own request': (wire) =>
        legacyPipe(wire).client(call(1)).server(question(5)).server(cancel(5)).client(cancel(1)),
      'a cancel that crossed the response': (wire) =>
        legacyPipe(wire).client(call(1)).server(result(1)).client(cancel(1)),
      'a cancel that overtook its request': cancelOverHttp({}, (post) => post(call(1))),
      'a session that began before the capture': cancelOverHttp({ isJoined: true }),
      'a question that may have been lost with a stream': (wire) => session(wire).get().event(cancel(5)),
    },
  },
  'mcp-cancel-initialize': {
    trips: {
      'a handshake under way': (wire) => wire.channel('stdio').client(hello).client(cancel(0)),
      'the handshake of a session': (wire) => {
        const { tell, post } = session(wire);
        tell(cancel(0));
        wire.wait(1000);
        post(request(2, 'ping'));
      },
    },
    passes: {
      'the server’s request of the same id': (wire) => legacyPipe(wire).server(question(0)).server(cancel(0)),
    },
  },
  'mcp-cancel-by-server': {
    trips: {
      'a call on a channel': (wire) =>
        modernPipe(wire)
          .client(modernRequest(1, 'tools/call', tool()))
          .server(cancel(1)),
      'a call on its stream': (wire) => modernHttp(wire)(1, 'tools/call', tool()).stream().event(cancel(1)),
      'no request at all': (wire) => modernPipe(wire).server(cancel(9)),
    },
    passes: {
      'a subscription': (wire) => modernPipe(wire).client(listen).server(acknowledged).server(cancel(1)),
      'a log that may lack the subscription': withGaps((wire) => modernPipe(wire).server(cancel(9))),
    },
  },
  'mcp-cancel-answered': {
    trips: {
      'a late result': answeredAfter(2000),
      'a late result over HTTP': answeredOverHttp(202),
      'an error that owns to the cancel': answeredAfter(0, failure(1, 0, 'Request cancelled')),
      'a client’s late answer': (wire) => {
        const pipe = legacyPipe(wire).server(question(5)).server(cancel(5));
        wire.wait(2000);
        pipe.client(result(5, { action: 'decline' }));
      },
    },
    passes: {
      'a race': answeredAfter(100),
      'a task’s handle': answeredAfter(
        2000,
        result(1, { task: coreTask('working') }),
        call(1, undefined, { task: {} }),
      ),
      'a cancel that a proxy refused': answeredOverHttp(502),
      'a cancel that may be another client’s': answeredOverHttp(202, { id: null }),
      'a file whose times may be guessed': withGaps(answeredOverHttp(202)),
    },
  },
});

it('only warns of an answer, since a server may ignore a cancel', async () => {
  expect((await outcomeOf(RULES, answeredAfter(2000))).findings).toMatchObject([
    { level: 'warning', side: 'server', message: 'tools/call was answered 2.0 s after its cancel.' },
  ]);
});
