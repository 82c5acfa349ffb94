import { expect, it } from 'vitest';
import {
  call,
  cancel,
  complete,
  coreTask,
  extensionTask,
  form,
  key,
  legacyPipe,
  modernHttp,
  modernPipe,
  modernRequest,
  notice,
  outcomeOf,
  progress,
  request,
  result,
  session,
  tool,
  withGaps,
} from '../../../../../e2e/support/transcripts/mcp-conversations';
import { testRules } from '../../../../../e2e/support/transcripts/rule-cases';
import { PROGRESS } from './progress';

const withTask = (wire) =>
  legacyPipe(wire)
    .client(call(1, 'p', { task: {} }))
    .server(result(1, { task: coreTask('working') }));
const aboutTask = (id, method) => request(id, method, { taskId: 't1' });
const outcome = result(3, { content: [], _meta: { [key('related-task')]: { taskId: 't1' } } });
const tokenless = (wire) => legacyPipe(wire).client(call(1)).server(progress(1));

function onGetStream(wire, write) {
  const { get, post } = session(wire);
  const stream = get();
  post(call(1, 'p')).json(result(1));
  write(stream);
}

testRules(PROGRESS.rules, {
  'mcp-progress-token-unknown': {
    trips: {
      'a request that gave no token': tokenless,
      'a token of another type': (wire) => legacyPipe(wire).client(call(1, 7)).server(progress('7')),
      'the client’s own token': (wire) => legacyPipe(wire).client(call(1, 'p')).client(progress('p')),
      'another session’s token': (wire) => {
        session(wire).post(call(1, 'p')).stream();
        session(wire, { id: 's2' }).get().event(progress('p'));
      },
      'a stream of 2026, even in a file': withGaps((wire) =>
        modernHttp(wire)(1, 'tools/call', tool()).stream().event(progress(1)),
      ),
    },
    passes: {
      'a token of 0': (wire) => legacyPipe(wire).client(call(1, 0)).server(progress(0)),
      'a client’s progress on a question': (wire) =>
        legacyPipe(wire)
          .server(request(1, 'elicitation/create', { ...form().params, _meta: { progressToken: 'q' } }))
          .client(progress('q')),
      'a session that began before the capture': (wire) =>
        session(wire, { isJoined: true }).get().event(progress('p')),
      'a task from an earlier session': (wire) => {
        session(wire)
          .post(call(1, 'p', { task: {} }))
          .json(result(1, { task: coreTask('working') }));
        session(wire, { id: 's2' }).get().event(progress('p'));
      },
      'a source with gaps': withGaps(tokenless),
    },
  },
  'mcp-progress-after-end': {
    trips: {
      'progress after the response': (wire) =>
        legacyPipe(wire).client(call(1, 'p')).server(result(1)).server(progress('p')),
      'progress on another stream long after it': (wire) =>
        onGetStream(wire, (stream) => (wire.wait(2000), stream.event(progress('p')))),
      'a task that has completed': (wire) =>
        withTask(wire)
          .client(aboutTask(2, 'tasks/get'))
          .server(result(2, coreTask('completed')))
          .server(progress('p')),
      'a task whose result was fetched': (wire) =>
        withTask(wire).client(aboutTask(3, 'tasks/result')).server(outcome).server(progress('p')),
      'a task of the extension': (wire) =>
        modernPipe(wire)
          .client(modernRequest(1, 'tools/call', tool({ _meta: { progressToken: 'p' } })))
          .server(complete(1, extensionTask('working', { resultType: 'task' })))
          .server(progress('p')),
    },
    passes: {
      'an unfinished task': (wire) => withTask(wire).server(progress('p')),
      'what was queued for tasks/result': (wire) =>
        withTask(wire)
          .server(notice('tasks/status', coreTask('completed')))
          .client(aboutTask(3, 'tasks/result'))
          .server(progress('p'))
          .server(outcome),
      'a cancel that the server ignores': (wire) => {
        const pipe = legacyPipe(wire).client(call(1, 'p')).client(cancel(1));
        wire.wait(2000);
        pipe.server(progress('p'));
      },
      'another stream that runs behind': (wire) =>
        onGetStream(wire, (stream) => {
          for (let step = 1; step <= 20; step++) {
            wire.wait(100);
            stream.event(progress('p', step));
          }
        }),
      'a replay on a resumed stream': (wire) => {
        const { get, post } = session(wire);
        post(call(1, 'p')).json(result(1));
        wire.wait(2000);
        get({ 'last-event-id': '4' }).event(progress('p'));
      },
      'a log that may lack the token’s next request': withGaps((wire) =>
        legacyPipe(wire).client(call(1, 'p')).server(result(1)).server(progress('p')),
      ),
    },
  },
  'mcp-progress-token-shared': {
    trips: {
      'two running requests': (wire) => legacyPipe(wire).client(call(1, 'p')).client(call(2, 'p')),
    },
    passes: {
      'one after the other': (wire) =>
        legacyPipe(wire).client(call(1, 'p')).server(result(1)).client(call(2, 'p')),
      'one that was cancelled': (wire) =>
        legacyPipe(wire).client(call(1, 'p')).client(cancel(1)).client(call(2, 'p')),
      'one that was refused': (wire) => {
        const { post } = session(wire);
        post(call(1, 'p')).head(401);
        post(call(2, 'p'));
      },
      'two sessions': (wire) =>
        ['s1', 's2'].map((id, index) => session(wire, { id }).post(call(index + 1, 'p'))),
      'what may be two clients': (wire) => {
        const send = modernHttp(wire);
        for (const id of [1, 2]) send(id, 'tools/call', tool({ _meta: { progressToken: 'p' } }));
      },
    },
  },
  'mcp-progress-not-rising': {
    trips: {
      'a value that falls': (wire) =>
        legacyPipe(wire).client(call(1, 'p')).server(progress('p', 2)).server(progress('p', 1)),
      'a value that stays': (wire) =>
        session(wire).post(call(1, 'p')).stream().event(progress('p')).event(progress('p')),
      'a token’s second use': (wire) =>
        legacyPipe(wire)
          .client(call(1, 'p'))
          .server(result(1))
          .client(call(2, 'p'))
          .server(progress('p'))
          .server(progress('p')),
      'a saved response': (wire) => {
        wire.options.blindSpots = ['gaps', 'requests'];
        session(wire, { isJoined: true }).post(call(1)).stream().event(progress('p')).event(progress('p'));
      },
    },
    passes: {
      fractions: (wire) =>
        legacyPipe(wire).client(call(1, 'p')).server(progress('p', 0)).server(progress('p', 0.5)),
      'a token that starts again with a new request': (wire) =>
        legacyPipe(wire)
          .client(call(1, 'p'))
          .server(progress('p', 5))
          .server(result(1))
          .client(call(2, 'p'))
          .server(progress('p')),
      'two clients with one token': (wire) => {
        const send = modernHttp(wire);
        const streams = [1, 1].map((id) =>
          send(id, 'tools/call', tool({ _meta: { progressToken: 1 } })).stream(),
        );
        for (const stream of streams) stream.event(progress(1));
      },
      'streams that overtake each other': (wire) => {
        const { get, post } = session(wire);
        post(call(1, 'p')).stream().event(progress('p', 2));
        get().event(progress('p', 1));
      },
    },
  },
});

it('gives the side, the place and the passage of the revision in use', async () => {
  const { findings } = await outcomeOf(PROGRESS.rules, (wire) =>
    legacyPipe(wire, { revision: '2025-03-26' })
      .client(call(1, 'p'))
      .server(progress('p', 2))
      .server(progress('p', 1)),
  );
  expect(findings).toMatchObject([
    {
      side: 'server',
      level: 'error',
      message: 'Progress fell from 2 to 1.',
      path: 'params.progress',
      spec: 'https://modelcontextprotocol.io/specification/2025-03-26/basic/utilities/progress#progress-flow',
    },
  ]);
});

it('blames a shared token once, and not the mixed progress that follows', async () => {
  const { findings } = await outcomeOf(PROGRESS.rules, (wire) =>
    legacyPipe(wire)
      .client(call(1, 'p'))
      .client(call(2, 'p'))
      .server(progress('p'))
      .server(result(2))
      .server(progress('p')),
  );
  expect(findings).toMatchObject([{ rule: 'mcp-progress-token-shared', side: 'client', count: 1 }]);
});

it('says that a token’s request may be missing', async () => {
  expect(await outcomeOf(PROGRESS.rules, withGaps(tokenless))).toEqual({
    findings: [],
    unobserved: ['mcp-progress-token-unknown'],
  });
});
