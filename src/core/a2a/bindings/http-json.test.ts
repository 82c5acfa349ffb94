import { expect, it } from 'vitest';
import { restCallOf } from './http-json';

it.each([
  ['dGFzaw+1==', 'dGFzaw+1=='],
  ['a&b', 'a&b'],
  ['a%2Fb%20c', 'a/b c'],
  ['100%', '100%'],
])('reads %s in someone else’s path as the task %s', (segment, taskId) => {
  expect(restCallOf('POST', `http://localhost/a2a/tasks/${segment}:cancel`, true)).toEqual({
    verb: 'cancel',
    version: '1.0',
    base: 'http://localhost/a2a',
    taskId,
  });
});
