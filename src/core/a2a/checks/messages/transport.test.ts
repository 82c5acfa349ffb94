import { snapshot, update } from '../../../../../e2e/support/in-process/a2a';
import {
  call,
  errorInfo,
  HEADERS,
  JSON_TYPE,
  legacySaying,
  legacyTask,
  ORIGIN,
  refusal,
  rest,
  saying,
  serveCard,
  socket,
  stream,
  testRuleSets,
  webhook,
} from '../../../../../e2e/support/transcripts/a2a';
import { rpc } from '../../../../../e2e/support/transcripts/transcript';
import { PUSHES } from '../tasks/pushes';
import { BODIES } from './bodies';
import { ENVELOPES } from './envelopes';
import { ERRORS } from './errors';

const DONE = { task: snapshot('COMPLETED') };
const WORKING = { task: snapshot('WORKING') };
const ANSWER = rpc({ id: 1, result: DONE });
const send = (wire) => call(serveCard(wire), 'SendMessage');
const answers = (body, status?) => (wire) => send(wire).json(body, status);
const refuses = (error) => (wire) => send(wire).error(error);
const typed = (type) => ({ 'content-type': type });
const restStatus = (code, reason, more = {}) => ({
  code,
  message: 'No.',
  details: reason && [errorInfo(reason)],
  ...more,
});
/** From an agent that has answered before. */
const refusesGet = (body, status) => (wire) => {
  rest(wire, '/message:send', saying()).result(DONE);
  rest(wire, '/tasks/t2').json(body, status);
};

const BEARER = { authentication: { scheme: 'Bearer', credentials: 'open-sesame' } };
function pushes(config, body, headers = {}) {
  return (wire) => {
    const post = webhook(wire);
    const configuration = {
      returnImmediately: true,
      taskPushNotificationConfig: { url: `${ORIGIN}/hook`, ...config },
    };
    call(wire, 'SendMessage', { ...saying(), configuration }).result(WORKING);
    post(body, headers);
    return post;
  };
}
const pushesLegacy = (config) => (wire) => {
  const post = webhook(wire);
  call(wire, 'tasks/pushNotificationConfig/set', {
    taskId: 't1',
    pushNotificationConfig: { url: `${ORIGIN}/hook`, ...config },
  });
  post(legacyTask('completed'));
};

testRuleSets([ENVELOPES, BODIES, ERRORS, PUSHES], {
  'a2a-envelope-shape': {
    trips: {
      'no jsonrpc': answers({ id: 1, result: DONE }),
      'a null error beside the result': answers({ ...ANSWER, error: null }),
      'a notification in a stream': (wire) => stream(wire, WORKING).event(rpc({ method: 'progress' })),
      'a request with no jsonrpc': (wire) =>
        call(wire, 'SendMessage', {}, { body: { id: 1, method: 'SendMessage', params: saying() } }),
      '0.3': (wire) =>
        call(wire, 'message/send', legacySaying()).json({ jsonrpc: 2, id: 1, result: legacyTask('working') }),
    },
    passes: {
      'the end of a socket’s stream': (wire) =>
        socket(wire).call('SendStreamingMessage').results(DONE).endStream(),
      'a gateway’s error': answers({ id: 'req-7', error: 'upstream' }, 502),
    },
  },
  'a2a-response-id': {
    trips: {
      'another type': answers({ ...ANSWER, id: '1' }),
      'an event with none': (wire) => stream(wire, WORKING).event(rpc({ result: update('WORKING') })),
      'null for a request that was read': answers(
        rpc({ id: null, error: refusal(-32001, 'TASK_NOT_FOUND') }),
      ),
      'an id that nobody used on a socket': (wire) =>
        socket(wire)
          .call('SendMessage')
          .server({ ...ANSWER, id: 2 }),
    },
    passes: {
      'null for a request that was not read': answers(rpc({ id: null, error: refusal(-32700) })),
      'null from a guard': answers(rpc({ id: null, error: refusal(-32000) }), 401),
      'two clients with the same id'(wire) {
        const first = send(wire);
        call(wire, 'message/send', legacySaying()).result(legacyTask('working'));
        first.result(DONE);
      },
    },
  },
  'a2a-response-unreadable': {
    trips: {
      'a body with no envelope': answers(DONE),
      'neither result nor error': answers(rpc({ id: 1 })),
      'a marker at the end': (wire) => stream(wire, WORKING).event('[DONE]').end(),
      'an event that lacks its blank line': (wire) => stream(wire, WORKING).write('data: {}').end(),
      'text on a socket': (wire) => socket(serveCard(wire)).call('SendMessage').server('pong'),
      'text in HTTP+JSON': (wire) => rest(serveCard(wire), '/tasks/t1').json('done'),
    },
    passes: {
      'comments and named events': (wire) =>
        stream(wire, WORKING).write(': ping\n\n').event('ping', 'event: ping'),
      'a stream that is cut in an event': (wire) =>
        stream(wire, WORKING).write('data: {"json').end('network'),
      'an error page': answers('Bad gateway', 502),
      'a sign-in page': (wire) => send(wire).json('<html>', 200, typed('text/html')),
      'a server that is no agent': (wire) => call(wire, 'SendMessage').json({ ok: true }),
    },
  },
  'a2a-content-type': {
    trips: {
      'a request': (wire) =>
        call(wire, 'SendMessage', saying(), { headers: { ...HEADERS, ...typed('application/a2a+json') } }),
      'a response': (wire) => send(wire).json(ANSWER, 200, typed('text/plain')),
      'a stream sent as JSON': (wire) =>
        call(wire, 'SendStreamingMessage').json(`data: ${JSON.stringify(ANSWER)}\n\n`),
      'one result in place of a stream': (wire) => call(wire, 'SendStreamingMessage').result(DONE),
      'a stream in place of one result': (wire) => send(wire).events(DONE),
      '0.3’s HTTP+JSON': (wire) =>
        rest(wire, '/v1/message:send', saying(), { headers: typed('application/a2a+json') }),
    },
    passes: {
      'a charset': (wire) => send(wire).json(ANSWER, 200, typed('Application/JSON; charset=utf-8')),
      'a stream that is refused in JSON': (wire) => call(wire, 'SendStreamingMessage').error(refusal(-32603)),
    },
  },
  'a2a-rest-content-type': {
    trips: { text: (wire) => rest(wire, '/tasks/t1').json(DONE.task, 200, typed('text/plain')) },
    passes: {
      'the type of 1.0.1': (wire) =>
        rest(wire, '/tasks/t1').json(DONE.task, 200, typed('application/a2a+json')),
      'the type of 1.0.0': (wire) => rest(wire, '/tasks/t1').json(DONE.task, 200, JSON_TYPE),
      'no body': (wire) =>
        rest(wire, '/tasks/t1/pushNotificationConfigs/p', '', {
          method: 'DELETE',
          headers: { 'a2a-version': '1.0' },
        })
          .head(204)
          .end(),
    },
  },
  'a2a-error-shape': {
    trips: {
      'no code': refuses({ message: 'No.' }),
      'no message': refuses({ code: -32603 }),
      'a flat error in HTTP+JSON': refusesGet({ code: -32001, message: 'No.' }, 404),
      'a code that is not the status': refusesGet({ error: restStatus(-32001, 'TASK_NOT_FOUND') }, 404),
    },
    passes: {
      'a guard’s refusal': refusesGet({ error: 'unauthorized' }, 401),
      'a gateway’s failure': refusesGet({ message: 'upstream' }, 503),
      'a route that is not there'(wire) {
        rest(wire, '/message:send', saying()).result(DONE);
        rest(wire, '/tasks/t2:subscribe', {}).json({ detail: 'Not Found' }, 404);
      },
    },
  },
  'a2a-error-details': {
    trips: {
      'an object': refuses({ ...refusal(-32603), data: { trace: 'x' } }),
      'no @type': refusesGet({ error: restStatus(400, undefined, { details: [{ field: 'id' }] }) }, 400),
    },
    passes: {
      none: refuses(refusal(-32603)),
      'an object in 0.3': (wire) =>
        call(wire, 'message/send', legacySaying()).error({ ...refusal(-32001), data: {} }),
    },
  },
  'a2a-error-info': {
    trips: {
      'none over JSON-RPC': refuses(refusal(-32001)),
      'none over HTTP+JSON': refusesGet({ error: restStatus(404) }, 404),
      'another domain': refusesGet(
        {
          error: restStatus(400, undefined, {
            details: [errorInfo('UNSUPPORTED_OPERATION', { domain: 'example.com' })],
          }),
        },
        400,
      ),
    },
    passes: {
      'an error that is not A2A’s own': refusesGet({ error: restStatus(400) }, 400),
      'one that is whole': refuses(refusal(-32001, 'TASK_NOT_FOUND')),
    },
  },
  'a2a-error-mapping': {
    trips: {
      'another code': refuses(refusal(-32603, 'TASK_NOT_FOUND')),
      'another status': refusesGet({ error: restStatus(500, 'TASK_NOT_FOUND') }, 500),
    },
    passes: {
      'the status of 1.0.0': refusesGet({ error: restStatus(409, 'TASK_NOT_CANCELABLE') }, 409),
      'the status of 1.0.1': refusesGet({ error: restStatus(400, 'TASK_NOT_CANCELABLE') }, 400),
    },
  },
  'a2a-push-body': {
    trips: {
      'a bare task': pushes({}, DONE.task),
      'an envelope': pushes({}, ANSWER),
      'two events': pushes({}, { ...DONE, ...update('COMPLETED') }),
      text: pushes({}, 'done'),
    },
    passes: {
      'a duplicate': (wire) => pushes({}, update('CANCELED'))(wire)(update('CANCELED')),
      'a bare task in 0.3': pushesLegacy({}),
    },
  },
  'a2a-push-authorization-missing': {
    trips: { 'only the token': pushes({ ...BEARER, token: 't' }, DONE, { 'x-a2a-notification-token': 't' }) },
    passes: {
      'a push for another task': pushes(BEARER, { task: { ...DONE.task, id: 't2' } }),
      'a config for another address': pushes({ ...BEARER, url: `${ORIGIN}/elsewhere` }, DONE),
    },
  },
  'a2a-push-authorization-wrong': {
    trips: {
      'other credentials': pushes(BEARER, DONE, { authorization: 'Bearer other' }),
      'no scheme': pushes(BEARER, DONE, { authorization: 'open-sesame' }),
    },
    passes: {
      'the same': pushes(BEARER, DONE, { authorization: 'bearer open-sesame' }),
      'credentials of the agent’s own': pushes({ authentication: { scheme: 'Bearer' } }, DONE, {
        authorization: 'Bearer jwt',
      }),
    },
  },
  'a2a-push-token-missing': {
    trips: { '1.0': pushes({ token: 't' }, DONE), '0.3': pushesLegacy({ token: 't' }) },
    passes: {
      'the token': pushes({ token: 't' }, DONE, { 'x-a2a-notification-token': 't' }),
      'credentials in its place': pushes({ ...BEARER, token: 't' }, DONE, {
        authorization: 'Bearer open-sesame',
      }),
    },
  },
});
