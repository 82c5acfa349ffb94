import { defineRule } from '../rule';

const SECTION = '312-send-streaming-message';

export const OPENING = defineRule({
  id: 'a2a-stream-opening',
  number: 22,
  level: 'error',
  side: 'server',
  summary: 'The stream of a message opens with a Task or a Message, and a subscription with a Task.',
  fix: 'Send the task as it stands before any update, also when a message continues it.',
  sections: [SECTION],
});

export const AFTER_MESSAGE = defineRule({
  id: 'a2a-event-after-message',
  number: 23,
  level: 'error',
  side: 'server',
  summary: 'A stream that opens with a Message holds nothing else.',
  fix: 'To answer in pieces, open with a Task and send artifact updates.',
  sections: [SECTION],
});

export const STRAY_EVENT = defineRule({
  id: 'a2a-stream-stray-event',
  number: 24,
  level: 'error',
  side: 'server',
  summary: 'After its Task, a stream holds only status and artifact updates for that task.',
  fix: 'Put a message in the status of an update, and give every update the id of the stream’s task.',
  sections: [SECTION],
});

export const TASK_REPEATED = defineRule({
  id: 'a2a-stream-task-repeated',
  number: 24,
  level: 'warning',
  side: 'server',
  summary: 'A stream sends its Task again only to close.',
  fix: 'Send a status update when the state changes.',
  sections: [SECTION],
});

export const AFTER_END = defineRule({
  id: 'a2a-event-after-end',
  number: 25,
  level: 'error',
  side: 'server',
  summary: 'No update follows a terminal state in a stream.',
  fix: 'Send the artifacts first and the terminal status last, then close the stream.',
  sections: [SECTION],
});

export const LEFT_OPEN = defineRule({
  id: 'a2a-stream-left-open',
  number: 25,
  level: 'error',
  side: 'server',
  summary: 'A stream closes after a terminal state, or after its one Message.',
  fix: 'End the response there. On a socket, send ws/StreamEnd.',
  sections: [SECTION],
});

export const ENDED_EARLY = defineRule({
  id: 'a2a-stream-ended-early',
  number: 25,
  level: 'warning',
  side: 'server',
  summary: 'An agent keeps a stream open until the task has ended or waits for the client.',
  fix: 'Send a terminal or interrupted status before the run returns, and check the time limits of any proxy.',
  sections: ['117-streaming'],
});
