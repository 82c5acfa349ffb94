import {
  ask,
  blind,
  call,
  done,
  failure,
  greet,
  initialize,
  modernAsk,
  modernDone,
  modernPost,
  note,
  session,
  testBaseRules,
} from '../../../../../e2e/support/transcripts/mcp-traffic';
import { rpc } from '../../../../../e2e/support/transcripts/transcript';
import { HTTP_SSE } from './http-sse';
import { POSTS, STREAM_ENDS } from './posts';
import { GET_STREAMS } from './streams';

const MESSAGES = 'http://127.0.0.1:1/messages?sessionId=1';
const changed = note('tools/list_changed');
const notified = (wire) => session(wire).post(note('roots/list_changed'));
const sse = (wire) => wire.request({ headers: { accept: 'text/event-stream' } }).stream();
const postBeside = (wire, body) =>
  wire
    .request({ url: MESSAGES, body, headers: { accept: '*/*' } })
    .head(202)
    .write('Accepted')
    .end();

function oldTransport(wire, ...fields) {
  const stream = sse(wire).event(MESSAGES, 'event: endpoint');
  postBeside(wire, initialize({ revision: '2024-11-05' }));
  stream.event(greet({ revision: '2024-11-05' }), ...fields);
  postBeside(wire, note('initialized'));
}

const lingering =
  (answers, body = call(1), options?) =>
  (wire) => {
    const stream = session(wire, options).post(body).stream();
    for (const answer of answers) stream.event(answer);
    wire.wait(6000);
    stream.end('client');
  };

const gettingThen = (status, next, headers?) => (wire) => {
  const { get, post } = session(wire);
  get(headers).head(status).end();
  next(post(call(1)));
};
const works = (reply) => reply.json(done(1));

testBaseRules([POSTS, STREAM_ENDS, HTTP_SSE, GET_STREAMS], {
  'mcp-accept-header': {
    trips: {
      'one type': (wire) => session(wire).post(call(1), { accept: 'application/json' }).json(done(1)),
      'a wildcard that is refused at once': (wire) =>
        wire.request({ body: initialize(), headers: { accept: '*/*' } }).json(failure(null, -32000), 406),
      'none in 2026-07-28': (wire) =>
        modernPost(wire, modernAsk(1), { accept: undefined }).json(modernDone(1)),
    },
    passes: {
      weights: (wire) =>
        session(wire).post(call(1), { accept: 'Text/Event-Stream;q=0.5,application/json' }).json(done(1)),
      'HTTP+SSE': oldTransport,
      'HTTP+SSE whose stream was missed': (wire) => (session(wire), postBeside(wire, call(1))),
      'a file without headers': (wire) =>
        blind(wire, 'gaps')
          .request({ body: modernAsk(1) })
          .json(modernDone(1)),
    },
  },
  'mcp-reply-content-type': {
    trips: {
      'plain text': (wire) =>
        session(wire).post(call(1)).json(done(1), 200, { 'content-type': 'text/plain' }),
      'a page': (wire) => session(wire).post(call(1)).json('<p>', 200, { 'content-type': 'text/html' }),
      202: (wire) => session(wire).post(call(1)).head(202).end(),
    },
    passes: {
      'a charset': (wire) =>
        session(wire).post(call(1)).json(done(1), 200, { 'content-type': 'application/json; charset=utf-8' }),
      'an era probe that is shrugged off': (wire) => (
        session(wire),
        modernPost(wire, modernAsk(0, 'server/discover')).head(202).end()
      ),
    },
  },
  'mcp-accepted-status': {
    trips: {
      204: (wire) => notified(wire).head(204).end(),
      'a JSON-RPC answer': (wire) => notified(wire).json(rpc({ id: null, result: {} })),
      'a body': (wire) => notified(wire).head(202).write('Accepted').end(),
      '200 for a response': (wire) => {
        const { get, post } = session(wire);
        get().stream().event(ask(1, 'ping'));
        post(rpc({ id: 1, result: {} }))
          .head(200)
          .end();
      },
    },
    passes: { 'a refusal': (wire) => notified(wire).head(422).end(), 'HTTP+SSE': oldTransport },
  },
  'mcp-stream-left-open': {
    trips: { 'a stream that lingers': lingering([done(1)]) },
    passes: {
      'a slow call': lingering([]),
      'half a batch': lingering([done(1)], [call(1), call(2)], { revision: '2025-03-26' }),
      'a file with estimated times': (wire) => lingering([done(1)])(blind(wire, 'gaps')),
    },
  },
  'mcp-endpoint-event': {
    trips: {
      'a message before it': (wire) => sse(wire).event(changed).event(MESSAGES, 'event: endpoint'),
      JSON: (wire) => sse(wire).event({ uri: MESSAGES }, 'event: endpoint'),
      nothing: (wire) => sse(wire).event('', 'event: endpoint'),
    },
    passes: {
      'a comment before it': (wire) => sse(wire).write(': hi\n\n').event('/messages', 'event: endpoint'),
    },
  },
  'mcp-message-event-name': {
    trips: { 'another name': (wire) => oldTransport(wire, 'event: response') },
    passes: { message: (wire) => oldTransport(wire, 'event: message') },
  },
  'mcp-get-accept-header': {
    trips: { JSON: (wire) => session(wire).get({ accept: 'application/json' }).head(406).end() },
    passes: {
      'a file without headers': (wire) => (session(blind(wire, 'gaps')), wire.request().stream()),
      'a browser’s visit': (wire) => (
        session(wire, { id: null }),
        wire
          .request({ headers: { accept: 'text/html' } })
          .head(406)
          .end()
      ),
    },
  },
  'mcp-get-status': {
    trips: {
      'a page': (wire) => session(wire).get().json({ status: 'ok' }),
      '404 in a session that lives on': gettingThen(404, works),
    },
    passes: {
      405: gettingThen(405, works),
      'a session that is gone': gettingThen(404, (reply) => reply.head(404).end()),
      'a sign-in': gettingThen(401, works),
      'a redirect': gettingThen(307, works),
      'a stream that cannot be resumed': gettingThen(400, works, { 'last-event-id': '1' }),
    },
  },
  'mcp-response-on-get-stream': {
    trips: {
      'an answer': (wire) => {
        const { get, post } = session(wire);
        post(call(1)).stream();
        get().stream().event(done(1));
      },
    },
    passes: {
      resuming: (wire) => {
        const { get, post } = session(wire);
        post(call(1)).stream().event('', 'id: 1').end();
        get({ 'last-event-id': '1' }).stream().event(done(1), 'id: 2');
      },
      'HTTP+SSE': oldTransport,
    },
  },
});
