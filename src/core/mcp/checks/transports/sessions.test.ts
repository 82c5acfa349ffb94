import {
  call,
  done,
  failure,
  initialize,
  modern,
  modernAsk,
  modernDone,
  modernPost,
  POST,
  session,
  testBaseRules,
} from '../../../../../e2e/support/transcripts/mcp-traffic';
import { rpc } from '../../../../../e2e/support/transcripts/transcript';
import { AUTHORIZATION } from './authorization';
import { MODERN_ONLY } from './modern-only';
import { SESSION_ENDS, SESSION_IDS } from './sessions';

const BEARER = { headers: { authorization: 'Bearer abc' } };
const ADDRESS = 'http://127.0.0.1:1/mcp';
const NO_ID = { 'mcp-session-id': undefined };
const noSession = rpc({ id: null, error: { code: -32000, message: 'No valid session ID' } });

const deleted = (status, next) => (wire) => {
  const talk = session(wire);
  talk.delete().head(status).end();
  next(talk.post(call(1)));
};

function lost(wire, wait) {
  const talk = session(wire);
  talk.post(call(1)).head(404).end();
  wire.wait(wait);
  return talk;
}

const refusingHandshake = (wire) =>
  wire
    .request({ body: initialize(), headers: POST })
    .json(failure(0, -32022, { supported: ['2026-07-28'], requested: '2025-11-25' }), 400);
const get = (wire, headers = {}) => wire.request({ headers: { accept: 'text/event-stream', ...headers } });

testBaseRules([SESSION_IDS, SESSION_ENDS, MODERN_ONLY, AUTHORIZATION], {
  'mcp-session-id-characters': {
    trips: {
      'a space': (wire) => session(wire, { id: 'a b' }),
      'a letter beyond ASCII': (wire) => session(wire, { id: 'é' }),
    },
    passes: { 'the first and the last that are allowed': (wire) => session(wire, { id: '!~' }) },
  },
  'mcp-session-id-missing': {
    trips: {
      'a POST': (wire) => session(wire).post(call(1), NO_ID).json(noSession, 400),
      'a GET': (wire) => session(wire).get(NO_ID).json(noSession, 400),
    },
    passes: {
      'another client’s probes and handshake': (wire) => {
        session(wire);
        modernPost(wire, modernAsk(0, 'server/discover')).json(noSession, 400);
        get(wire).json(noSession, 400);
        session(wire, { id: 's2' });
      },
      'a server that gives only some clients a session': (wire) => {
        const { post } = session(wire, { id: null });
        session(wire);
        post(call(1)).json(done(1));
      },
    },
  },
  'mcp-session-gone-status': {
    trips: {
      400: (wire) => session(wire).post(call(1)).json(noSession, 400),
      'a result after DELETE': deleted(200, (reply) => reply.json(done(1))),
    },
    passes: {
      404: deleted(200, (reply) => reply.head(404).end()),
      'a DELETE that was refused': deleted(405, (reply) => reply.json(done(1))),
      'a call that was under way': (wire) => {
        const talk = session(wire);
        const reply = talk.post(call(1));
        talk.delete().head(200).end();
        reply.json(done(1));
      },
      'an id that is given out again': (wire) => (
        session(wire).delete().head(200).end(),
        session(wire).post(call(1)).json(done(1))
      ),
    },
  },
  'mcp-session-not-renewed': {
    trips: {
      'going on': (wire) => lost(wire, 2000).post(call(2)).head(404).end(),
      'a handshake with the old id': (wire) => lost(wire, 0).post(initialize()).head(404).end(),
    },
    passes: {
      'a new session': (wire) => (lost(wire, 2000).delete().head(404).end(), session(wire, { id: 's2' })),
      'a call that was on its way': (wire) => lost(wire, 0).post(call(2)).head(404).end(),
      'a 404 that passes': (wire) => lost(wire, 2000).post(call(2)).json(done(2)),
    },
  },
  'mcp-stateless-session-id': {
    trips: {
      'an id': (wire) => modern(wire)(modernAsk(1)).json(modernDone(1), 200, { 'mcp-session-id': 's' }),
    },
    passes: {
      'a server that has both eras, but lists one': (wire) => (
        modern(wire),
        session(wire).post(call(1)).json(done(1), 200, { 'mcp-session-id': 's1' })
      ),
    },
  },
  'mcp-stateless-method-status': {
    trips: {
      'an older client’s GET': (wire) => (refusingHandshake(wire), get(wire).head(404).end()),
      DELETE: (wire) => (
        modern(wire),
        wire
          .request({
            method: 'DELETE',
            headers: { 'mcp-protocol-version': '2026-07-28', 'mcp-session-id': 's' },
          })
          .head(200)
          .end()
      ),
    },
    passes: {
      405: (wire) => (refusingHandshake(wire), get(wire).head(405).end()),
      'a server that may have both eras': (wire) => (modern(wire), get(wire).head(400).end()),
    },
  },
  'mcp-token-in-query': {
    trips: {
      access_token: (wire) =>
        wire.request({
          url: `${ADDRESS}?access_token=MASKED-1`,
          body: modernAsk(0, 'server/discover'),
          headers: { ...POST, 'mcp-method': 'server/discover', 'mcp-protocol-version': '2026-07-28' },
        }),
    },
    passes: {
      'a key of the server’s own': (wire) => session(wire, { url: `${ADDRESS}?api_key=abc` }),
      '2024-11-05': (wire) => session(wire, { url: `${ADDRESS}?access_token=abc`, revision: '2024-11-05' }),
    },
  },
  'mcp-token-omitted': {
    trips: { 'a GET': (wire) => session(wire, BEARER).get({ authorization: undefined }).head(401).end() },
    passes: {
      'a new token': (wire) => session(wire, BEARER).get({ authorization: 'Bearer def' }).stream(),
      'another client, with no sessions': (wire) =>
        session(wire, { ...BEARER, id: null })
          .get({ authorization: undefined })
          .head(401)
          .end(),
    },
  },
});
