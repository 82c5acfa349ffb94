import { agentSays, artifact, chunk, snapshot, update } from '../../../../../e2e/support/in-process/a2a';
import {
  call,
  card,
  getTask,
  legacyCard,
  legacySaying,
  legacyTask,
  offer,
  ORIGIN,
  rest,
  RPC,
  saying,
  serveCard,
  socket,
  stream,
  testRuleSets,
} from '../../../../../e2e/support/transcripts/a2a';
import { PAYLOADS } from './payloads';

const DONE = snapshot('COMPLETED');
const WORKING = { task: snapshot('WORKING') };
const SKILL = card().skills[0];
const withCard = (more) => (wire) => serveCard(wire, card(more));
const sends = (more) => (wire) => call(wire, 'SendMessage', saying(more));
const sendsPart = (part) => sends({ parts: [part] });
const sendsLegacy = (more) => (wire) => call(wire, 'message/send', legacySaying(more));
const sendsByLegacyRest = (more) => (wire) =>
  rest(wire, '/v1/message:send', saying({ parts: undefined, content: [{ text: 'go' }], ...more }));
const gives = (more) => (wire) => getTask(wire, { ...DONE, ...more });
const givesLegacy = (more) => (wire) =>
  call(wire, 'tasks/get', { id: 't1' }).result(legacyTask('completed', more));
const replies = (result) => (wire) => call(wire, 'SendMessage').result(result);
const stamped = (timestamp) => gives({ status: { ...DONE.status, timestamp } });
const signed = (header, more = {}) =>
  withCard({
    signatures: [
      { protected: Buffer.from(JSON.stringify(header)).toString('base64url'), signature: 'c2ln', ...more },
    ],
  });
const without = (names, write) => Object.fromEntries(names.map((name) => [`no ${name}`, write(name)]));
const streamsUpdate = (event, more) => {
  const [[name, body]] = Object.entries(event);
  return (wire) => stream(wire, WORKING, { [name]: { ...body, ...more } });
};

testRuleSets([PAYLOADS], {
  'a2a-card-shape': {
    trips: {
      ...without(
        [
          'name',
          'description',
          'version',
          'capabilities',
          'supportedInterfaces',
          'defaultInputModes',
          'defaultOutputModes',
          'skills',
        ],
        (name) => withCard({ [name]: undefined }),
      ),
      ...without(['skill id', 'skill name', 'skill description', 'skill tags'], (name) =>
        withCard({ skills: [{ ...SKILL, [name.slice(6)]: undefined }] }),
      ),
      'a scheme in an SDK’s own form': withCard({
        securitySchemes: { a: { scheme: { $case: 'httpAuthSecurityScheme' } } },
      }),
      'a card of 0.3 with no preferred transport': (wire) =>
        serveCard(wire, legacyCard({ preferredTransport: undefined })),
      'an extended card': (wire) =>
        call(wire, 'GetExtendedAgentCard', {}, { url: `${RPC}?key=k` }).result(card({ name: 7 })),
    },
    passes: {
      'a whole card': withCard({}),
      'a card of 0.3': (wire) => serveCard(wire, legacyCard()),
      'a card for both versions': (wire) =>
        serveCard(
          wire,
          legacyCard({
            supportedInterfaces: [offer(RPC)],
            securitySchemes: { a: { type: 'http', scheme: 'Bearer' } },
          }),
        ),
      'a card of 0.2': (wire) =>
        serveCard(wire, legacyCard({ protocolVersion: '0.2.5', preferredTransport: undefined })),
      'a card from before versions were stated': (wire) =>
        serveCard(wire, { url: RPC, skills: [] }, {}, 'agent.json'),
      'a document that is no card': (wire) => serveCard(wire, { name: 'shop', status: 'ok' }, {}),
      'another kind of manifest': (wire) => serveCard(wire, { url: ORIGIN, capabilities: ['search'] }, {}),
    },
  },
  'a2a-card-empty-list': {
    trips: {
      'no skills in the list': withCard({ skills: [] }),
      'no tags in the list': withCard({ skills: [{ ...SKILL, tags: [] }] }),
    },
    passes: {
      'an optional list': withCard({ skills: [{ ...SKILL, examples: [] }] }),
      'a list in 0.3': (wire) => serveCard(wire, legacyCard({ skills: [] })),
    },
  },
  'a2a-interface-shape': {
    trips: without(['url', 'protocolBinding', 'protocolVersion'], (name) =>
      withCard({ supportedInterfaces: [{ ...offer(RPC), [name]: undefined }] }),
    ),
    passes: {
      'an address for gRPC': withCard({ supportedInterfaces: [offer('grpc.example.com:443', 'GRPC')] }),
    },
  },
  'a2a-signature-shape': {
    trips: {
      ...without(['protected', 'signature'], (name) =>
        signed({ alg: 'ES256', kid: 'k', typ: 'JOSE' }, { [name]: undefined }),
      ),
      'no alg': signed({ kid: 'k', typ: 'JOSE' }),
      'no kid': signed({ alg: 'ES256', typ: 'JOSE' }),
      'a header that is not base64url': signed({}, { protected: '{"alg":1}' }),
    },
    passes: { 'a whole signature': signed({ alg: 'ES256', kid: 'k', typ: 'JOSE' }) },
  },
  'a2a-field-name': {
    trips: {
      'a request in snake_case': sends({ messageId: undefined, message_id: 'm', reference_task_ids: [] }),
      'an event in snake_case': (wire) =>
        stream(wire, WORKING, { status_update: update('COMPLETED').statusUpdate }),
      'a card in snake_case': withCard({ defaultInputModes: undefined, default_input_modes: ['text/plain'] }),
    },
    passes: {
      'names in metadata and data': sends({ metadata: { task_id: 1 }, parts: [{ data: { message_id: 1 } }] }),
      'a member that the protocol does not know': sends({ my_own: 1 }),
    },
  },
  'a2a-enum-value': {
    trips: {
      'a role of 0.3': sends({ role: 'user' }),
      'a number': gives({ status: { state: 3 } }),
      'the spelling of 0.3’s proto': gives({ status: { state: 'TASK_STATE_CANCELLED' } }),
      'a client’s bad role that comes back in the history'(wire) {
        const { message } = saying({ role: 'user' });
        call(wire, 'SendMessage', { message }).result({
          task: { ...DONE, history: [{ ...message, role: 'UNRECOGNIZED' }] },
        });
      },
    },
    passes: {
      'the unspecified state': gives({ status: { state: 'TASK_STATE_UNSPECIFIED' } }),
      'that spelling in 0.3': (wire) =>
        rest(
          serveCard(wire, legacyCard({ url: `${ORIGIN}/rest`, preferredTransport: 'HTTP+JSON' })),
          '/v1/tasks/t1',
        ).result(snapshot('CANCELLED')),
    },
  },
  'a2a-kind-member': {
    trips: {
      'a message and its part': sends({ kind: 'message', parts: [{ kind: 'text', text: 'go' }] }),
      'a task that is otherwise of 1.0': replies({ task: { ...DONE, kind: 'task' } }),
    },
    passes: { 'a kind in data': sendsPart({ data: { kind: 'fruit' } }), '0.3': sendsLegacy({}) },
  },
  'a2a-timestamp-format': {
    trips: {
      'an offset': stamped('2026-01-31T09:30:00+00:00'),
      'no zone': stamped('2026-01-31T09:30:00.123456'),
      'a month that does not exist': stamped('2026-13-01T09:30:00Z'),
      'a filter': (wire) => call(wire, 'ListTasks', { statusTimestampAfter: 1_790_000_000 }),
    },
    passes: {
      seconds: stamped('2026-01-31T09:30:00Z'),
      nanoseconds: stamped('2026-01-31T09:30:00.123456789Z'),
      'an offset in 0.3': givesLegacy({
        status: { state: 'working', timestamp: '2026-01-31T09:30:00+01:00' },
      }),
    },
  },
  'a2a-message-shape': {
    trips: {
      ...without(['messageId', 'role', 'parts'], (name) => sends({ [name]: undefined })),
      'an empty list of parts': sends({ parts: [] }),
      'an agent’s message': replies({ message: agentSays('hi', '') }),
      'a message on a socket': (wire) => socket(wire).call('SendMessage', saying({ parts: 'go' })),
      'no kind in 0.3': sendsLegacy({ kind: undefined }),
      'no id in 0.3’s HTTP+JSON': sendsByLegacyRest({ messageId: undefined }),
    },
    passes: {
      'null for what is not set': sends({ taskId: null, metadata: null }),
      'no parts in 0.3': sendsLegacy({ parts: [] }),
      'content in 0.3’s HTTP+JSON': sendsByLegacyRest({}),
      'the form of JSON-RPC there': (wire) => rest(wire, '/v1/message:send', legacySaying()),
    },
  },
  'a2a-message-context': {
    trips: {
      'a reply': replies({ message: { ...agentSays('hi'), contextId: undefined } }),
      'a status': gives(snapshot('COMPLETED', { ...agentSays('hi'), contextId: undefined })),
    },
    passes: {
      'a user’s message': gives({ history: [saying().message] }),
      'a reply with one': replies({ message: agentSays('hi') }),
    },
  },
  'a2a-part-shape': {
    trips: {
      'no content': sendsPart({ mediaType: 'text/plain' }),
      'two contents': sendsPart({ text: 'go', url: ORIGIN }),
      'raw that is not base64': sendsPart({ raw: 'data:image/png;base64,AAAA' }),
      'a part of 1.0 in 0.3': sendsLegacy({ parts: [{ text: 'go' }] }),
      'data that is no object in 0.3': sendsLegacy({ parts: [{ kind: 'data', data: [] }] }),
      'an empty file in 0.3’s HTTP+JSON': sendsByLegacyRest({ content: [{ file: {} }] }),
    },
    passes: {
      'empty text': sendsPart({ text: '' }),
      'null as data': sendsPart({ data: null }),
      'null beside the content': sendsPart({ text: 'go', data: null, raw: null }),
      'either alphabet': sends({ parts: [{ raw: 'a+/b' }, { raw: 'a-_' }, { raw: 'aQ==' }] }),
    },
  },
  'a2a-task-shape': {
    trips: {
      ...without(['id', 'status'], (name) => gives({ [name]: undefined })),
      'no state': gives({ status: {} }),
      'no context in 0.3': givesLegacy({ contextId: undefined }),
    },
    passes: { 'no context in 1.0': gives({ contextId: undefined }), 'a task of 0.3': givesLegacy({}) },
  },
  'a2a-artifact-shape': {
    trips: without(['artifactId', 'parts'], (name) =>
      gives({ artifacts: [{ ...artifact('x'), [name]: undefined }] }),
    ),
    passes: { 'no parts in 0.3': givesLegacy({ artifacts: [{ artifactId: 'a', parts: [] }] }) },
  },
  'a2a-artifact-id-repeated': {
    trips: { 'chunks stored apart': gives({ artifacts: [artifact('1'), artifact('2'), artifact('3')] }) },
    passes: { 'an artifact that is sent anew': (wire) => stream(wire, WORKING, chunk('1'), chunk('2')) },
  },
  'a2a-result-shape': {
    trips: {
      'a bare task': replies(DONE),
      'two payloads': replies({ task: DONE, message: agentSays('hi') }),
      'an empty event': (wire) => stream(wire, WORKING, {}).end(),
      'no kind in 0.3': (wire) =>
        call(wire, 'message/send', legacySaying()).result(legacyTask('completed', { kind: undefined })),
    },
    passes: {
      'null for the other payload': replies({ task: DONE, message: null }),
      'a body that the client did not wait for': (wire) =>
        rest(wire, '/message:send', saying()).head(200).end('client'),
      'an error in the middle of a stream': (wire) =>
        rest(wire, '/message:stream', saying())
          .events(WORKING, { error: { code: 500 } })
          .end(),
    },
  },
  'a2a-update-shape': {
    trips: {
      ...without(['taskId', 'contextId', 'status'], (name) =>
        streamsUpdate(update('WORKING'), { [name]: undefined }),
      ),
      'no artifact': streamsUpdate(chunk('x'), { artifact: undefined }),
      'no final in 0.3': (wire) =>
        call(wire, 'message/stream', legacySaying()).events(
          legacyTask('working', { kind: 'status-update', taskId: 't1' }),
        ),
    },
    passes: {
      'no append': streamsUpdate(chunk('x'), { append: undefined }),
      'no final in 0.3’s HTTP+JSON': (wire) =>
        rest(wire, '/v1/message:stream', saying()).events(update('WORKING')),
    },
  },
  'a2a-params-shape': {
    trips: {
      'no message': (wire) => call(wire, 'SendMessage', {}),
      'no id': (wire) => call(wire, 'CancelTask', { taskId: 't1' }),
    },
    passes: {
      'a number in quotes': (wire) => getTask(wire, DONE, { historyLength: '5' }),
      'an id in the path': (wire) => rest(wire, '/tasks/t1:cancel', {}),
      'a list with no params': (wire) => call(wire, 'ListTasks', null),
    },
  },
});
