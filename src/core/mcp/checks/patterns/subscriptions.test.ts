import { expect, it } from 'vitest';
import {
  complete,
  extensionTask,
  failure,
  key,
  legacyPipe,
  modernHttp,
  modernPipe,
  modernRequest,
  notice,
  outcomeOf,
  progress,
  tool,
  withGaps,
} from '../../../../../e2e/support/transcripts/mcp-conversations';
import { testRules } from '../../../../../e2e/support/transcripts/rule-cases';
import { SUBSCRIPTIONS } from './subscriptions';

const TOOLS = { toolsListChanged: true };
const of = (id) => ({ _meta: { [key('subscriptionId')]: id } });
const listen = (id) => modernRequest(id, 'subscriptions/listen', { notifications: TOOLS });
const acknowledged = (id) => notice('subscriptions/acknowledged', { notifications: TOOLS, ...of(id) });
const changed = (id, list = 'tools') => notice(`${list}/list_changed`, of(id));
const updated = (uri) => notice('resources/updated', { uri, ...of(1) });

const opened = (wire, notifications = TOOLS) =>
  modernHttp(wire)(1, 'subscriptions/listen', { notifications }).stream();
const running = (wire, notifications) => opened(wire, notifications).event(acknowledged(1));
const onPipe = (wire) => modernPipe(wire).client(listen(1)).server(acknowledged(1));

testRules(SUBSCRIPTIONS.rules, {
  'mcp-subscription-unacknowledged': {
    trips: {
      'a change that comes first': (wire) => opened(wire).event(changed(1)),
      'a result that comes first': (wire) => opened(wire).event(complete(1, of(1))),
      'the second subscription of a channel': (wire) => onPipe(wire).client(listen(2)).server(changed(2)),
    },
    passes: {
      'the right order': (wire) =>
        running(wire)
          .event(changed(1))
          .event(complete(1, of(1)))
          .end(),
      'another subscription’s change in between': (wire) =>
        onPipe(wire).client(listen(2)).server(changed(1)).server(acknowledged(2)),
      'a refusal': (wire) => modernPipe(wire).client(listen(1)).server(failure(1, -32603)),
      'a source with gaps': withGaps((wire) => opened(wire).event(changed(1))),
    },
  },
  'mcp-subscription-id': {
    trips: {
      'no id': (wire) => running(wire).event(changed()),
      'an id of another type': (wire) => running(wire).event(changed('1')),
      'an acknowledgment without one': (wire) => opened(wire).event(acknowledged()),
      'no id on a channel': (wire) => onPipe(wire).server(changed()),
      'the id of no subscription': (wire) => onPipe(wire).server(changed(9)),
    },
    passes: {
      'the right id': (wire) => onPipe(wire).server(changed(1)),
      'a call’s progress on the same channel': (wire) =>
        onPipe(wire)
          .client(modernRequest(2, 'tools/call', tool({ _meta: { progressToken: 2 } })))
          .server(progress(2)),
      'a change before 2026': (wire) => legacyPipe(wire).server(changed()),
      'a log that may lack the subscription': withGaps((wire) => onPipe(wire).server(changed(9))),
    },
  },
  'mcp-subscription-unrequested': {
    trips: {
      'another list': (wire) => onPipe(wire).server(changed(1, 'prompts')),
      'a type that was turned down': (wire) => running(wire, { toolsListChanged: false }).event(changed(1)),
      'an update, with no resource named': (wire) =>
        running(wire, { resourceSubscriptions: [] }).event(updated('a://b')),
      'a task’s status': (wire) => running(wire).event(notice('tasks', extensionTask('working', of(1)))),
      progress: (wire) => running(wire).event(progress(1)),
    },
    passes: {
      'a part of a resource': (wire) =>
        running(wire, { resourceSubscriptions: ['a://b'] }).event(updated('a://b/c')),
      'a task that was named': (wire) =>
        running(wire, { taskIds: ['t1'] }).event(notice('tasks', extensionTask('working', of(1)))),
    },
  },
});

it('takes an acknowledgment without an id for one fault', async () => {
  const { findings } = await outcomeOf(SUBSCRIPTIONS.rules, (wire) =>
    modernPipe(wire).client(listen(1)).server(acknowledged()).server(changed(1)),
  );
  expect(findings).toMatchObject([{ rule: 'mcp-subscription-id', count: 1 }]);
});
